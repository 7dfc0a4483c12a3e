package main

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

type model struct{ name, path string }

// findModels lists the glTF files at or under roots, by name. Of several with one
// name, as the variants of a Khronos sample have, it keeps the first, or the first
// .glb. Only, unless empty, lists the names to keep.
func findModels(roots []string, only string) ([]model, error) {
	paths := map[string]string{}
	for _, given := range roots {
		root, err := filepath.EvalSymlinks(given)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			ext := filepath.Ext(path)
			if err != nil || entry.IsDir() || ext != ".glb" && ext != ".gltf" {
				return err
			}
			name := strings.TrimSuffix(entry.Name(), ext)
			if old := paths[name]; old == "" || ext == ".glb" && filepath.Ext(old) != ext {
				paths[name], err = filepath.EvalSymlinks(path) // its images lie beside the real file
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: no .glb or .gltf file is there", strings.Join(roots, ", "))
	}
	names := slices.Sorted(maps.Keys(paths))
	if only != "" {
		names = strings.Split(only, ",")
	}
	var models []model
	for _, name := range names {
		if paths[name] == "" {
			return nil, fmt.Errorf("%s: no model there is called %q", strings.Join(roots, ", "), name)
		}
		models = append(models, model{name, paths[name]})
	}
	return models, nil
}
