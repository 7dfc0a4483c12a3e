package gltf_test

import (
	"slices"
	"testing"

	"rendercap/scene/gltf"
)

func TestVariants(t *testing.T) {
	model := func(second string) string {
		return newFixture(t).primitive(`"attributes":{"POSITION":0},"material":0,
			"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}}`).
			set(`"materials":[{"name":"plain"},{"name":"other"%s}],"extensionsRequired":["KHR_materials_variants"],
			"extensions":{"KHR_materials_variants":{"variants":[{"name":"a"},{"name":"b"}]}}`, second).save()
	}
	path := model("")
	for variant, want := range map[string]string{"": "plain", "a": "plain", "b": "other", "1": "other"} {
		equal(t, "the material of "+variant, load(t, path, gltf.Options{Variant: variant}).material().Name, want)
	}
	refused(t, path, gltf.Options{Variant: "c"}, `no variant "c"`, `0 "a", 1 "b"`)

	a, b := load(t, path, gltf.Options{}), load(t, model(`,"doubleSided":true`), gltf.Options{})
	equal(t, "the hash", a.Hash(), b.Hash())
	if slices.Equal(digests(a.Model), digests(b.Model)) {
		t.Error("a change in a variant that is not drawn leaves no trace")
	}
}
