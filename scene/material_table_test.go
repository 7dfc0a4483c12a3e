package scene

import (
	"reflect"
	"slices"
	"testing"
)

func TestEachFactorAndMapOfAMaterialHasARow(t *testing.T) {
	others := []string{"Name", "Alpha", "Unlit", "DoubleSided", "Shader", "Params", "sealed"} // Clone names these
	for field := range reflect.TypeFor[Material]().Fields() {
		listed := slices.ContainsFunc(MaterialProperties, func(p *MaterialProperty) bool { return p.field == field.Index[0] })
		if listed == slices.Contains(others, field.Name) {
			t.Errorf("%s: has a row is %v", field.Name, listed)
		}
	}
}

func TestEachPropertyReachesTheHashAndIsHeldToItsRange(t *testing.T) {
	seen := map[Hash]string{NewMaterial().Digest(): "the default"}
	for _, p := range MaterialProperties {
		m := NewMaterial()
		if p.Default == nil {
			m.SetMap(p, &Map{Texture: 1})
		} else {
			values := slices.Clone(p.Default)
			values[0] = min(max(p.Min, 0)+0.25, p.Max)
			if m.SetFactor(p, values); !slices.Equal(m.Clone().Factor(p), values) {
				t.Errorf("%s: got %v, want %v", p.Key, m.Factor(p), values)
			}
			bad := m.Clone()
			values[0] = 2*p.Max + 1
			if bad.SetFactor(p, values); bad.check() == nil {
				t.Errorf("%s may be %v", p.Key, values)
			}
		}
		if other, ok := seen[m.Digest()]; ok {
			t.Errorf("%s has the hash of %s", p.Key, other)
		}
		seen[m.Digest()] = p.Key
	}
}
