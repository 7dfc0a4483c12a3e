//go:build shareddata

package main

import (
	"testing"
)

func TestBuiltInAdaptersAgreeOnEveryModel(t *testing.T) {
	forEachSharedModel(t, func(t *testing.T, path string) {
		t.Helper()
		mustAgreeAcrossAdapters(t, path, "--size", "320x240", "--fps", "2.5", "--time", "0.3")
	})
}
