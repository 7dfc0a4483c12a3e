package gltf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const variantsExtension = "KHR_materials_variants"

// chooseVariant lists the file's variants, and gives each primitive its material
// in the one that want names. An empty want leaves the default materials.
func (l *loader) chooseVariant(want string) error {
	for _, v := range l.doc.Extensions.Variants.Variants {
		l.model.Variants = append(l.model.Variants, v.Name)
	}
	if want == "" {
		return nil
	}
	chosen, err := findVariant(l.model.Variants, want)
	if err != nil {
		return err
	}
	for i, mesh := range l.doc.Meshes {
		for k := range mesh.Primitives {
			if err := l.vary(&mesh.Primitives[k], chosen, pointer("/meshes").item(i).key("primitives").item(k)); err != nil {
				return err
			}
		}
	}
	return nil
}

// UnknownVariantError says that a model lacks the variant that [Options] names.
type UnknownVariantError struct {
	Want  string
	Known []string
}

func (e *UnknownVariantError) Error() string {
	known := make([]string, len(e.Known))
	for i, name := range e.Known {
		known[i] = fmt.Sprintf("%d %q", i, name)
	}
	if len(known) == 0 {
		known = []string{"no variants"}
	}
	return fmt.Sprintf("it has no variant %q; it has %s", e.Want, strings.Join(known, ", "))
}

// findVariant finds want by name, and failing that by index.
func findVariant(names []string, want string) (natural, error) {
	if i := slices.Index(names, want); i >= 0 {
		return natural(i), nil
	}
	if i, err := strconv.Atoi(want); err == nil && i >= 0 && i < len(names) {
		return natural(i), nil
	}
	return 0, &UnknownVariantError{want, names}
}

// vary gives p the material of the first mapping that lists a variant, if any does.
func (l *loader) vary(p *primitive, variant natural, at pointer) error {
	var mappings []struct {
		Material *natural  `json:"material"`
		Variants []natural `json:"variants"`
	}
	t := tree{text: p.Extensions.Variants, at: at.key("extensions/" + variantsExtension)}
	if err := t.read("mappings", &mappings); err != nil {
		return err
	}
	for i, m := range mappings {
		if slices.Contains(m.Variants, variant) {
			p.Material = m.Material
			_, _, err := follow(l.doc.Materials, "materials", m.Material, t.at.key("mappings").item(i).key("material"))
			return err
		}
	}
	return nil
}
