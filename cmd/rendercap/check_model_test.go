package main

import (
	"slices"
	"testing"

	"rendercap/capture/check"
)

func TestCheckModel(t *testing.T) {
	model := func(members string) string {
		return writeFile(t, "m.gltf", `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],`+members+`}`)
	}
	rendercap(t, "check", model(`"nodes":[{}]`), "--strict").exits(0)
	flawed := model(`"nodes":[{}],"extensionsUsed":["A","B","C","D","E","F","G","H","I","J","K"]`)
	mustContain(t, rendercap(t, "check", flawed).exits(0).stdout.String(), `"A"`, `"K"`)
	for rule, path := range map[string]string{
		"warnings": flawed,
		"parse":    model(`"nodes":[]`),
		"files": model(`"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
			"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],
			"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"gone.bin","byteLength":36}]`),
	} {
		p := rendercap(t, "check", path, "--strict", "--json").exits(exitVerdict)
		if failed := rulesWith(t, check.Fail, p); !slices.Equal(failed, []string{rule}) {
			t.Errorf("failed %q, want %s", failed, rule)
		}
	}
}
