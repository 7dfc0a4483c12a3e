package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/shader"
)

// The ids of the assets that the shader flags add. They do not depend on the input, so
// that two runs agree on them, and lie above the ids that an input is likely to use.
const (
	firstShader   scene.AssetID = 1_000_000_000
	firstPost     scene.AssetID = 2_100_000_000
	resolveShader scene.AssetID = 2_147_000_000
)

// flagShaders is what --shader, --post and --resolve ask for.
type flagShaders struct {
	// materials has an op for each of Settings.Shaders, and passes the rest.
	materials, passes []*scene.SetShader
}

// digests lists those of the shaders, in the order of the flags above.
func (f flagShaders) digests() (list []string) {
	for _, op := range slices.Concat(f.materials, f.passes) {
		list = append(list, op.Digest().String())
	}
	return list
}

// loadShaders compiles the files that the flags name, and notes them in reads.
func (s Settings) loadShaders(reads *assetfs.Reads) (f flagShaders, err error) {
	load := func(stage scene.Stage, first scene.AssetID, values []string) (ops []*scene.SetShader) {
		for i, file := range values {
			if stage == scene.StageMaterial {
				_, file = cutMaterial(file)
			}
			// A fault does not stop the others, since a window watches all that is read.
			code, fault := s.loadShader(stage, i, file, reads)
			if fault != nil && err == nil {
				err = fmt.Errorf("--%s: %w", stage, fault)
			}
			ops = append(ops, &scene.SetShader{Asset: first + scene.AssetID(i), Shader: code})
		}
		return ops
	}
	f.materials = load(scene.StageMaterial, firstShader, orZero(s.Shaders))
	f.passes = slices.Concat(s.pinned, load(scene.StagePost, firstPost, orZero(s.Posts)))
	if s.Resolve != nil {
		f.passes = append(f.passes, load(scene.StageResolve, resolveShader, []string{*s.Resolve})...)
	}
	return f, err
}

// loadShader compiles the file that a stage's flag names for the nth time, from 0.
func (s Settings) loadShader(stage scene.Stage, n int, file string, reads *assetfs.Reads) (*scene.Shader, error) {
	flag, name, folder, root := nth(string(stage), n), filepath.Base(file), filepath.Dir(file), orZero(s.AssetRoot)
	entry := s.entry(flag, file, reads)
	code, err := shader.Load(stage, name, func(rel string) ([]byte, error) {
		if rel == name {
			return entry.ReadFile(file, root)
		}
		path, err := entry.Dir(folder, root).Locate(rel)
		if err != nil {
			return nil, err
		}
		included := entry
		included.Name = flagFolder(flag) + rel // with any "..", which would else lead among the input's names
		return included.ReadFile(path, cmp.Or(root, folder))
	})
	switch {
	case errors.Is(err, shader.ErrNoCompiler):
		return nil, &adapter.EnvironmentError{Err: err}
	case err != nil:
		return nil, err
	}
	return code, code.Fault
}

// cutMaterial splits a value of --shader. What begins as a path does is all path.
func cutMaterial(value string) (material, file string) {
	material, file, found := strings.Cut(value, "=")
	if first, _, nested := strings.Cut(filepath.ToSlash(value), "/"); !found || filepath.IsAbs(value) || nested && (first == "." || first == "..") {
		return "", value
	}
	return material, file
}

func parseShader(text string) (string, error) {
	if _, file := cutMaterial(text); file == "" {
		return "", errors.New("want FILE or MATERIAL=FILE")
	}
	return text, nil
}

// withPath returns a value of a flag with the path in it replaced.
func (row *Setting) withPath(value string, replace func(path string) string) string {
	if row.Flag != string(scene.StageMaterial) {
		return replace(value)
	}
	material, file := cutMaterial(value)
	if file = replace(file); material == "" && !strings.Contains(file, "=") {
		return file
	}
	return material + "=" + file
}

// shade returns a model's ops with the shaders on its materials. One that names
// a material goes before one for all, and a later before an earlier.
func (s Settings) shade(ops []scene.Op) ([]scene.Op, error) {
	if len(s.compiled.materials) == 0 {
		return ops, nil
	}
	var out []scene.Op
	byName := map[string]*scene.AssetID{}
	for i, op := range s.compiled.materials {
		name, _ := cutMaterial((*s.Shaders)[i])
		out, byName[name] = append(out, op), &op.Asset
	}
	all := byName[""]
	var names []string
	for _, op := range ops {
		if own, ok := op.(*scene.SetMaterial); ok {
			names = append(names, own.Name)
			if id := cmp.Or(byName[own.Name], all); id != nil {
				m := own.Clone()
				m.Shader, op = id, &scene.SetMaterial{Asset: own.Asset, Material: m}
			}
		}
		out = append(out, op)
	}
	for _, value := range *s.Shaders {
		if name, _ := cutMaterial(value); name != "" && !slices.Contains(names, name) {
			names = slices.DeleteFunc(names, func(n string) bool { return n == "" })
			return nil, fmt.Errorf("--shader: the model has no material %q; those with a name are %.40q", name, names[:min(len(names), 32)])
		}
	}
	return out, nil
}

// passing follows a frame's deltas with one that gives the scene the flags' post and
// resolve shaders, if it lacks them: at the start, and after it has been emptied.
type passing struct {
	scene.Source
	world  *scene.Scene
	passes []*scene.SetShader
	placed int // frames that have been seen to
}

func (c *Content) withPasses(source scene.Source, world *scene.Scene) scene.Source {
	if len(c.shaders.passes) == 0 {
		return source
	}
	return &passing{Source: source, world: world, passes: c.shaders.passes}
}

func (p *passing) Next(frame int) (*scene.Delta, error) {
	if d, err := p.Source.Next(frame); d != nil || err != nil || frame < p.placed {
		return d, err
	}
	p.placed = frame + 1
	var ops []scene.Op
	for _, op := range p.passes {
		if p.world.Asset(op.Asset) != scene.Asset(op.Shader) {
			ops = append(ops, op)
		}
	}
	if ops == nil {
		return nil, nil
	}
	return &scene.Delta{Index: derivedIndex, Derived: true, Ops: ops}, nil
}

// PinPasses compiles the shaders of --post and --resolve, and has s hold them in place of their files.
func (s *Settings) PinPasses() error {
	f, err := Settings{Posts: s.Posts, Resolve: s.Resolve, AssetRoot: s.AssetRoot, stored: s.stored}.loadShaders(nil)
	s.Posts, s.Resolve, s.pinned = nil, nil, f.passes
	return err
}

// Pass returns the pinned shader that has an id, or nil.
func (s Settings) Pass(id scene.AssetID) *scene.SetShader {
	if i := slices.IndexFunc(s.pinned, func(op *scene.SetShader) bool { return op.Asset == id }); i >= 0 {
		return s.pinned[i]
	}
	return nil
}

// Passes returns the pinned shaders.
func (s Settings) Passes() []*scene.SetShader { return s.pinned }

// CopyPass gives s the pinned shader that from has under an id, or none.
func (s *Settings) CopyPass(from Settings, id scene.AssetID) {
	s.pinned = slices.DeleteFunc(slices.Clone(s.pinned), func(op *scene.SetShader) bool { return op.Asset == id })
	if op := from.Pass(id); op != nil {
		s.pinned = append(s.pinned, op)
	}
}
