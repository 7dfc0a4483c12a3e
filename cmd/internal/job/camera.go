package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// stage returns a source whose delta 0 is ops and the camera that s asks for.
// Duration is that of the clip that ops play, in seconds, or 0 if they play none.
func stage(ops []scene.Op, cameras []gltf.Camera, duration float64, s Settings) (scene.Source, error) {
	// Assets are checked and hashed once, so the real scene does not pay again.
	scratch := scene.New()
	if _, err := scratch.Apply(&scene.Delta{Ops: ops}); err != nil {
		return nil, err
	}
	box, err := clipBounds(scratch, duration)
	if err != nil {
		return nil, err
	}
	camera, err := chooseCamera(box, cameras, s)
	if err != nil {
		return nil, err
	}
	if err := camera.Check(); err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	}
	source := &still{&scene.Delta{Ops: append(slices.Clip(ops), camera.Op())}}
	if *s.Orbit {
		return &extended{inner: source, op: func(frame int) scene.Op { return orbitCamera(box, s, frame).Op() }}, nil
	}
	return source, nil
}

// chooseCamera returns the camera of frame 0, for a scene within box.
func chooseCamera(box scene.Box, cameras []gltf.Camera, s Settings) (scene.Camera, error) {
	switch {
	case *s.Orbit:
		return orbitCamera(box, s, 0), nil
	case s.Camera != nil:
		c, err := findCamera(cameras, *s.Camera)
		c.FOV = *cmp.Or(s.FOV, &c.FOV)
		return c, err
	}
	c := renderer.Frame(box, float32(s.Size[0])/float32(s.Size[1]), *cmp.Or(s.FOV, new(scene.DefaultCamera().FOV)))
	c.Eye, c.Target = *cmp.Or(s.Eye, &c.Eye), *cmp.Or(s.Target, &c.Target)
	return renderer.FitPlanes(c, box), nil
}

func findCamera(cameras []gltf.Camera, want string) (scene.Camera, error) {
	if len(cameras) == 0 {
		return scene.Camera{}, errors.New("it has no camera for --camera to choose")
	}
	i, err := choose("camera", want, cameras, func(c gltf.Camera) string { return c.Name })
	if err != nil {
		return scene.Camera{}, err
	}
	return cameras[i].Camera, nil
}

// choose finds want among a model's items by name, and failing that by index.
func choose[T any](what, want string, items []T, name func(T) string) (int, error) {
	var known []string
	for i, item := range items {
		if name(item) == want {
			return i, nil
		}
		known = append(known, fmt.Sprintf("%d %q", i, name(item)))
	}
	if i, err := strconv.Atoi(want); err == nil && i >= 0 && i < len(items) {
		return i, nil
	}
	return -1, fmt.Errorf("it has no %s %q; it has %s", what, want, strings.Join(known, ", "))
}

func orbitCamera(box scene.Box, s Settings, frame int) scene.Camera {
	c := renderer.Orbit(box, float64(frame)/float64(*s.Frames))
	c.FOV = *cmp.Or(s.FOV, &c.FOV)
	return c
}
