// Package testkit holds what tests in several packages share.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns the path of a public test file, under the folder that
// RENDERCAP_DATA names or else ../shared/data beside the checkout. Only tests
// built with the shareddata tag call it.
func Data(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("RENDERCAP_DATA")
	if root == "" {
		root = filepath.Join(Root(t), "..", "shared", "data")
	}
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("public test data is missing; set RENDERCAP_DATA: %v", err)
	}
	return path
}

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside the module")
	return ""
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
