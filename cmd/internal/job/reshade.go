package job

import (
	"maps"
	"path/filepath"
	"slices"

	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/shader"
)

// Reshade compiles a scene's shaders again from the files that its input has read, and returns
// the ops that replace those that differ, or the fault of one. Enough is false if some other
// file has changed too, or a shader's file is in doubt: the whole input must then be read anew.
func Reshade(files *assetfs.Reads, shaders map[scene.AssetID]*scene.Shader) (ops []scene.Op, enough bool, fault error) {
	if files == nil || len(shaders) == 0 {
		return nil, false, nil
	}
	for _, id := range slices.Sorted(maps.Keys(shaders)) {
		old := shaders[id]
		named := slices.DeleteFunc(files.Paths(), func(path string) bool { return filepath.Base(path) != old.Name })
		if len(named) != 1 {
			return nil, false, nil
		}
		now, err := shader.Load(old.Stage, old.Name, func(rel string) ([]byte, error) {
			return files.Again(filepath.Join(filepath.Dir(named[0]), rel))
		})
		switch {
		case err != nil:
			return nil, false, nil //nolint:nilerr // loading the input words it, or follows a new include
		case now.Fault != nil:
			fault = now.Fault
		case now.Source != old.Source:
			now.Params = old.Params
			ops = append(ops, &scene.SetShader{Asset: id, Shader: now})
		}
	}
	return ops, len(files.Changed()) == 0, fault
}

// Reshaded has the flags' shaders follow the ops of [Reshade], or the next frame would bring back the old ones.
func (p *Preloaded) Reshaded(ops []scene.Op) {
	for i, old := range p.shaders.passes {
		for _, op := range ops {
			if now, ok := op.(*scene.SetShader); ok && now.Asset == old.Asset {
				p.shaders.passes[i] = now
			}
		}
	}
}
