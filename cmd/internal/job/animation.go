package job

import (
	"errors"
	"fmt"

	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// none is the value of --animation and --environment that turns each off.
const none = "none"

// chooseAnimation returns the index of the animation that want names, or -1 for
// no animation. A nil want is the first, if there is one.
func chooseAnimation(animations []gltf.Animation, want *string) (int, error) {
	switch {
	case want == nil:
		return min(len(animations)-1, 0), nil
	case *want == none:
		return -1, nil
	case len(animations) == 0:
		return -1, errors.New("it has no animation for --animation to choose")
	}
	return choose("animation", *want, animations, func(a gltf.Animation) string { return a.Name })
}

// boundsSamples is how many poses stand for a clip when the camera is framed.
const boundsSamples = 16

// clipBounds returns a box around the poses of the clip that world plays from
// time 0, so that one camera suits every frame. It leaves world posed.
func clipBounds(world *scene.Scene, duration float64) (scene.Box, error) {
	var animator scene.Animator
	box := scene.EmptyBox()
	for i := range boundsSamples + 1 {
		// The very end of a looping clip is its start, so stop just short.
		time := duration * min(float64(i)/boundsSamples, 0.9999)
		if pose, _ := animator.Pose(world, time); pose != nil {
			if _, err := world.Apply(pose); err != nil {
				return box, fmt.Errorf("its pose at %g s: %w", time, err)
			}
		}
		box = box.Union(renderer.Bounds(world))
		if duration == 0 {
			break
		}
	}
	return box, nil
}
