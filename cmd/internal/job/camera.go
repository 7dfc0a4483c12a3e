package job

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/floats"
	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// stage returns a source whose delta 0 is the rehearsed ops and the camera that s asks for.
func (r *rehearsal) stage(cameras []gltf.Camera, s Settings) (scene.Source, error) {
	ops, box := r.ops, r.box
	camera, err := r.chooseCamera(cameras, s)
	if err != nil {
		return nil, err
	}
	if err := camera.Check(); err != nil {
		return nil, fmt.Errorf("camera: %w", err)
	}
	if s.FOV != nil {
		ops = withoutZoom(ops)
	}
	source := &still{&scene.Delta{Ops: append(slices.Clip(ops), camera.Op())}}
	if *s.Orbit {
		return &extended{inner: source, op: func(frame int) scene.Op { return orbitCamera(box, s, frame).Op() }}, nil
	}
	return source, nil
}

// withoutZoom returns ops whose clips leave the field of view alone, and are as long as before.
func withoutZoom(ops []scene.Op) []scene.Op {
	ops = slices.Clone(ops)
	for i, op := range ops {
		set, ok := op.(*scene.SetClip)
		if !ok || !slices.ContainsFunc(set.Channels, func(c scene.Channel) bool { return c.Path == scene.PathCameraFOV }) {
			continue
		}
		channels := slices.Clone(set.Channels)
		for k := range channels {
			if channels[k].Path == scene.PathCameraFOV {
				channels[k].Object = math.MaxUint32 // no model reaches that id, so the channel rests
			}
		}
		ops[i] = &scene.SetClip{Asset: set.Asset, Clip: &scene.Clip{Name: set.Name, Channels: channels}}
	}
	return ops
}

// chooseCamera returns the camera of frame 0.
func (r *rehearsal) chooseCamera(cameras []gltf.Camera, s Settings) (scene.Camera, error) {
	switch {
	case *s.Orbit:
		return orbitCamera(r.box, s, 0), nil
	case s.Camera != nil:
		found, err := findCamera(cameras, *s.Camera)
		c := widened(found, *s.Size)
		c.FOV = *cmp.Or(s.FOV, &c.FOV)
		return c, err
	}
	c := renderer.Frame(r.box, s.Size.aspect(), s.fov())
	c.Eye, c.Target = pointOr(s.Eye, r.origin, c.Eye), pointOr(s.Target, r.origin, c.Target)
	return renderer.FitPlanes(c, r.box), nil
}

func (s Size) aspect() float32 { return float32(s[0]) / float32(s[1]) }

func (s Settings) fov() float32 { return *cmp.Or(s.FOV, new(scene.DefaultCamera().FOV)) }

// pointOr returns a given point as seen from origin, or else fallback.
func pointOr(given *mgl64.Vec3, origin mgl64.Vec3, fallback mgl32.Vec3) mgl32.Vec3 {
	if given == nil {
		return fallback
	}
	return floats.Narrow(given.Sub(origin))
}

// widened returns c, made taller if a frame of that size would cut a pixel or more from each side.
func widened(c gltf.Camera, size Size) scene.Camera {
	growth := float64(c.Aspect / size.aspect())
	switch {
	case (growth-1)*float64(size[0]) < 2:
	case c.Height > 0:
		c.Height *= float32(growth)
	default:
		half := math.Atan(growth * math.Tan(mgl64.DegToRad(float64(c.FOV))/2))
		c.FOV = max(c.FOV, min(float32(mgl64.RadToDeg(2*half)), 179))
	}
	return c.Camera
}

func findCamera(cameras []gltf.Camera, want string) (gltf.Camera, error) {
	if len(cameras) == 0 {
		return gltf.Camera{}, errors.New("it has no camera for --camera to choose")
	}
	i, err := choose("camera", want, cameras, func(c gltf.Camera) string { return c.Name })
	if err != nil {
		return gltf.Camera{}, err
	}
	return cameras[i], nil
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
	return renderer.FitOrbit(box, float64(frame)/float64(*s.Frames), s.Size.aspect(), s.fov())
}
