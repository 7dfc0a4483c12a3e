package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// still is one frame of a capture, with its log replayed.
type still struct {
	*history
	reader *capture.Reader
	record *capture.Record
	draws  map[scene.ObjectID]*capture.Draw
}

func inspectCapture(dir string, o Options) (*Report, error) {
	open := capture.Open
	if o.AllowOutside {
		open = capture.OpenUnconfined
	}
	r, err := open(dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	f, err := inspectFrame(r, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return &Report{Path: dir, Warnings: r.Run.Warnings, Frame: f}, nil
}

func inspectFrame(r *capture.Reader, o Options) (_ *Frame, err error) {
	if len(r.Frames) == 0 {
		return nil, errors.New("the capture has no frames")
	}
	frame := *cmp.Or(o.Frame, &r.Frames[0])
	if !slices.Contains(r.Frames, frame) {
		return nil, fmt.Errorf("it has no frame %d; its first is %d, and its last %d", frame, r.Frames[0], r.Frames[len(r.Frames)-1])
	}
	s := &still{reader: r, draws: map[scene.ObjectID]*capture.Draw{}}
	if s.record, err = r.Record(frame); err != nil {
		return nil, err
	}
	if s.record.Program != nil {
		return inspectProgram(r, s.record, o)
	}
	if s.history, err = replay(r, frame); err != nil {
		return nil, err
	}
	if got, want := s.version, s.record.SceneVersion; got != want {
		return nil, fmt.Errorf("the delta log leads to version %d, but frame %d drew version %d", got, frame, want)
	}
	for i, d := range s.record.Draws {
		s.draws[d.ObjectID] = cmp.Or(s.draws[d.ObjectID], &s.record.Draws[i])
	}
	f := &Frame{Frame: frame, Time: s.record.Time, SceneHash: s.record.SceneHash, Output: s.record.Output, Imported: r.Run.Imported != nil}
	if o.Pixel == nil && o.Object == nil {
		if f.Imported {
			f.Scene, err = s.importedScene()
			return f, err
		}
		f.Scene = s.scene()
		return f, nil
	}
	return f, s.pick(f, o)
}

func (s *still) scene() *Scene {
	out := &Scene{
		Camera: s.state(scene.Part{Class: scene.ClassCamera}), Environment: s.state(scene.Part{Class: scene.ClassEnvironment}),
		Lights: s.record.Lights, Objects: s.objects(s.draws), Assets: s.describeAssets(slices.Sorted(maps.Keys(s.assets))),
	}
	id, layers := s.now.Bound()
	for i := range layers {
		out.Layers = append(out.Layers, s.state(scene.Part{Class: scene.ClassLayer, ID: int64(id), Index: i}))
	}
	return out
}

// pick fills in the pixel or the object that o names, and the one that goes with it.
func (s *still) pick(f *Frame, o Options) error {
	buffers, err := readBuffers(s.reader, s.record)
	if err != nil {
		return err
	}
	ids, id := buffers[adapter.ID], *cmp.Or(o.Object, new(scene.ObjectID))
	if o.Pixel != nil {
		if f.Pixel, err = buffers.at(o.Pixel[0], o.Pixel[1]); err != nil || ids == nil {
			return err
		}
		if id = idAt(ids, o.Pixel[1]*ids.Width+o.Pixel[0]); id == 0 {
			return nil
		}
	}
	if f.Imported {
		f.Picked, err = s.pickedImported(id, ids)
	} else {
		f.Picked, err = s.picked(id)
	}
	if err != nil || ids == nil {
		return err
	}
	count, middle := coverage(ids, id)
	if f.Picked.Pixels = &count; count > 0 && f.Pixel == nil {
		f.Pixel, err = buffers.at(middle%ids.Width, middle/ids.Width)
	}
	return err
}

func (s *still) picked(id scene.ObjectID) (*Picked, error) {
	o := s.now.Object(id)
	if c := s.changes[id.Part()]; o == nil && c != nil {
		return nil, fmt.Errorf("frame %d has no object %d; it went in %s", s.record.FrameID, id, c)
	} else if o == nil {
		return nil, fmt.Errorf("frame %d has no object %d", s.record.FrameID, id)
	}
	p := &Picked{Object: s.object(id, s.draws), Draw: s.draws[id]}
	for at := o.Parent; at != 0; at = s.now.Object(at).Parent {
		p.Ancestors = append(p.Ancestors, s.object(at, s.draws))
	}
	uses := slices.Clone(p.Object.uses)
	if m, ok := s.now.Asset(o.Material).(*scene.Material); ok {
		for _, property := range scene.MaterialMaps {
			if use := m.Map(property); use != nil && !slices.Contains(uses, use.Texture) {
				uses = append(uses, use.Texture)
			}
		}
	}
	p.Assets = s.describeAssets(uses)
	return p, nil
}
