// Package importer makes a capture of the images that another engine wrote.
// docs/import.md describes it.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/assetfs"
	"rendercap/scene"
)

// playbackRate is the frames a second at which view plays the images, which do not tell their own.
const playbackRate = 60

// Source is a list of frames whose files have all been read once, and found sound.
type Source struct {
	// Warnings also go into run.json.
	Warnings []string

	name, assetRoot string
	frames          []frame // ascending
	about           capture.Imported
	first           *picture
	// originals names the files of a folder that a colour buffer cannot hold exactly.
	originals map[string]string
}

// frame names the files of one frame. Those of id and depth may be empty.
type frame struct {
	number           int
	color, id, depth string
}

// Span returns how many frames there are, and the numbers of the first and the last.
func (s *Source) Span() (count, first, last int) {
	return len(s.frames), s.frames[0].number, s.frames[len(s.frames)-1].number
}

// Folder reads the images in dir, of any sizes, as frames in the order of their
// names. Unless assetRoot is empty, it must hold them all.
func Folder(ctx context.Context, dir, assetRoot string) (*Source, error) {
	names, err := layout.ListImages(dir)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: the folder holds neither a bundle nor an image", dir)
	}
	s := &Source{name: filepath.Base(dir), assetRoot: assetRoot, about: capture.Imported{Images: names}, originals: map[string]string{}}
	for i, name := range names {
		s.frames = append(s.frames, frame{number: i, color: filepath.Join(dir, name)})
	}
	return s, s.each(ctx, func(f frame, p *picture) error {
		if p.rounded {
			s.originals[names[f.number]] = f.color
		}
		return nil
	})
}

// each decodes the frames in order.
func (s *Source) each(ctx context.Context, visit func(frame, *picture) error) error {
	for _, f := range s.frames {
		if err := ctx.Err(); err != nil {
			return store.Cause(err)
		}
		p, err := f.load(s.assetRoot)
		if err != nil {
			return err
		}
		s.first = cmp.Or(s.first, p)
		if err := visit(f, p); err != nil {
			return err
		}
	}
	return nil
}

// Write makes the capture in dir, which must be new or empty, or with overwrite hold a capture.
func (s *Source) Write(ctx context.Context, dir string, overwrite bool) error {
	run, err := store.NewRun(adapter.Info{Name: "import", Version: "1"})
	if err != nil {
		return err
	}
	run.Imported, run.Warnings = &s.about, s.Warnings
	run.Settings = capture.Settings{
		Input: s.name, Size: [2]int{s.first.width, s.first.height}, Frames: len(s.frames), FPS: playbackRate,
		AA: string(adapter.AANone), Tonemap: adapter.TonemapNone, Validation: adapter.ValidationOff,
		Buffers: s.buffers(s.first).Names(),
	}
	w, err := store.Create(dir, store.Options{Run: run, Overwrite: overwrite})
	if err != nil {
		return err
	}
	noScene := scene.New().Hash()
	err = s.each(ctx, func(f frame, p *picture) error {
		plan := &adapter.Plan{Frame: f.number}
		plan.Width, plan.Height, plan.Buffers, plan.Tonemap = p.width, p.height, s.buffers(p), adapter.TonemapNone
		return w.Frame(&adapter.Result{Plan: plan, Frame: &adapter.Frame{Pixels: p.pixels}, SceneHash: noScene})
	})
	if err == nil && len(s.originals) > 0 {
		err = w.PutBundle(store.Bundle{Each: s.eachOriginal})
	}
	_, closing := w.Close(store.End{Err: err})
	return cmp.Or(err, closing)
}

// buffers returns those to write of a picture.
func (s *Source) buffers(p *picture) (set adapter.BufferSet) {
	if s.about.Images != nil { // the original has the rest
		return adapter.Buffers(adapter.Color)
	}
	for b := range adapter.BufferCount {
		if p.pixels[b] != nil {
			set |= adapter.Buffers(b)
		}
	}
	return set
}

func (s *Source) eachOriginal(visit func(name string, data []byte) error) error {
	for name, path := range s.originals {
		data, err := assetfs.ReadFile(path, s.assetRoot)
		if err == nil {
			err = visit(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
