// Package gltf turns glTF 2.0 files into scene ops. docs/gltf.md lists what is
// supported.
package gltf

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/internal/memo"
)

// Options are the settings of [Load].
type Options struct {
	// AssetRoot is a folder that the model and every file it refers to must be
	// inside, links followed. If it is empty, the model may lie anywhere, and
	// reads only within its own folder.
	AssetRoot string
	// Admit is given the weight of each part of the model before that is decoded,
	// and may refuse it. The default admits what an empty scene has room for.
	Admit func(scene.Weight) error
	// Variant is the name, or else the index, of the variant whose materials are
	// loaded. Empty gives the default materials.
	Variant string
	// Via is for rendercap's own use: it notes what is read, or reads from a bundle.
	Via assetfs.Entry
}

// Load reads the default scene of a .gltf or .glb file, or else its first, with
// the buffers and images that the scene uses. An error is one line that names
// the file, the place in it and the cause.
func Load(path string, o Options) (*Model, error) {
	data, err := o.Via.ReadFile(path, o.AssetRoot)
	if err != nil {
		return nil, err
	}
	text, bin, err := unpack(path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if o.Admit == nil {
		o.Admit = new(scene.Budget).Take
	}
	l := loader{
		name: filepath.Base(path), dir: o.Via.Dir(filepath.Dir(path), o.AssetRoot),
		bin: bin, model: &Model{}, tasks: newTasks(), admit: o.Admit, variant: o.Variant,
		drawn: map[natural]bool{}, idle: map[pointer]bool{},
		fetched: tally{limit: limit.ModelFiles}, pixels: tally{limit: limit.ModelPixels},
	}
	text = l.mendText(text)
	err = l.tasks.finish(l.load(text))
	if f, ok := errors.AsType[*fault](err); ok {
		place := jsonx.At(text, string(f.at), "")
		return nil, fmt.Errorf("%s:%d:%d: %w", path, place.Line, place.Column, f)
	}
	if _, ok := errors.AsType[*UnknownVariantError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err != nil {
		return nil, jsonx.In(path, err)
	}
	l.model.trace(o)
	return l.model, nil
}

// loader checks and converts each part of a document when the scene first needs
// it. It belongs to one goroutine, which hands slow work to tasks.
type loader struct {
	name  string // of the file, without its folder
	dir   assetfs.Dir
	doc   document
	bin   []byte // the binary chunk of a GLB file
	model *Model
	tasks *tasks
	admit func(scene.Weight) error

	variant string           // as in Options
	drawn   map[natural]bool // the materials of the scene's primitives
	idle    map[pointer]bool // the extensions of each channel that drives nothing

	quantized       bool // whether the file declares KHR_mesh_quantization
	fetched, pixels tally
	// decodes wait until every image is counted, so that a refusal comes first.
	decodes    []func() error
	renumbered []uint32   // scratch for trim, all zeros between calls
	copies     []accessor // see firstCopy

	files     memo.Map[string, []byte]
	buffers   memo.Map[natural, []byte]
	vec2s     memo.Map[natural, []mgl32.Vec2]
	vec3s     memo.Map[natural, []mgl32.Vec3]
	vec4s     memo.Map[natural, []mgl32.Vec4]
	lists     memo.Map[listKey, []uint32]
	geometry  memo.Map[string, geometry]
	meshes    memo.Map[natural, *shape]
	materials memo.Map[natural, *surface]
	images    memo.Map[natural, scene.AssetID]
	sources   memo.Map[imageSource, scene.AssetID]
	skins     memo.Map[natural, scene.AssetID]
	bindings  memo.Map[[2]natural, scene.Influences]
	matrices  memo.Map[natural, []mgl32.Mat4]
	numbers   memo.Map[natural, []float32]
	flaws     memo.Map[string, *flawKind]
	skinSizes map[string]int // see fewestJoints

	expansions memo.Map[natural, expansion] // by buffer view

	nodes  []nodeState // indexed as the file's nodes are
	lights int         // in the scene so far
}

// load returns a *fault, a *jsonx.Error or an *UnknownVariantError.
func (l *loader) load(text []byte) error {
	if err := checkLists(text); err != nil {
		return err
	}
	if err := jsonx.Unmarshal(text, &l.doc, finiteFloats); err != nil {
		// Another version has other shapes, and is then the better explanation.
		var h header
		if jsonx.Unmarshal(text, &h) == nil && h.check() != nil {
			return h.check()
		}
		return err
	}
	if err := l.doc.check(); err != nil {
		return err
	}
	if l.doc.Asset.Version == "2" {
		l.flaw("/asset/version", `the version is "2", and is taken as "2.0"`)
	}
	l.quantized = l.doc.declares(quantization)
	l.warnOfIgnored()
	l.rewritePosePointers()
	if err := l.chooseVariant(l.variant); err != nil {
		return err
	}
	if err := l.readCameras(); err != nil {
		return err
	}
	if err := l.readScene(); err != nil {
		return err
	}
	if err := l.readExactPoses(text); err != nil {
		return err
	}
	if err := l.readAnimations(); err != nil {
		return err
	}
	if err := l.digestIgnored(text); err != nil {
		return err
	}
	if err := l.admit(scene.Weight{Pixels: l.pixels.sum}); err != nil {
		return pointer("/images").wrap(err)
	}
	for _, decode := range l.decodes {
		l.tasks.start(decode)
	}
	l.decodes, l.files = nil, nil // each image's file is garbage once decoded
	return nil
}

var version2 = regexp.MustCompile(`^2(\.[0-9]+)?$`)

func (h *header) check() error {
	switch {
	case h.Asset.Version == "":
		return pointer("/asset/version").errorf("missing, so this is not a glTF file")
	case !version2.MatchString(h.Asset.Version):
		return pointer("/asset/version").errorf("the version is %q; only glTF 2 is supported", h.Asset.Version)
	case h.Asset.MinVersion != "" && h.Asset.MinVersion != "2.0":
		return pointer("/asset/minVersion").errorf("the file needs glTF %q; only 2.0 is supported", h.Asset.MinVersion)
	}
	for i, name := range h.ExtensionsRequired {
		if !slices.Contains(supportedExtensions, name) {
			return pointer("/extensionsRequired").item(i).errorf("the required extension %q is not supported", name)
		}
	}
	return nil
}

func (l *loader) warnOfIgnored() {
	for i, name := range l.doc.ExtensionsUsed {
		if !slices.Contains(supportedExtensions, name) {
			l.warn(pointer("/extensionsUsed").item(i), "the optional extension %q is not supported, and is ignored", name)
		}
	}
}

func (l *loader) warn(at pointer, format string, args ...any) {
	l.model.Warnings = append(l.model.Warnings, fmt.Sprintf("%s: %v", l.name, at.errorf(format, args...)))
}
