package main

import (
	"os"
	"testing"

	"rendercap/internal/testkit"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	texts, err := generated(testkit.Root(t))
	testkit.Must(t, err)
	for path, want := range texts {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is stale (%v); run make shaders", path, err)
		}
	}
}
