package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rendercap/renderer"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

const (
	// none is the value of --animation and --environment that turns each off.
	none = "none"
	// allClips is the value of --animation that plays every one.
	allClips = "all"
)

// chooseAnimations returns the indices of the animations that want names, in rising
// order. A nil want is the first, if there is one. A name wins over a word or a list.
func chooseAnimations(animations []gltf.Animation, want *string) ([]int, error) {
	every := make([]int, len(animations))
	for i := range every {
		every[i] = i
	}
	switch {
	case want == nil:
		return every[:min(len(every), 1)], nil
	case *want == none:
		return nil, nil
	}
	find := func(want string) (int, error) {
		return choose("animation", want, animations, func(a gltf.Animation) string { return a.Name })
	}
	switch i, err := find(*want); {
	case err == nil:
		return []int{i}, nil
	case *want == allClips:
		return every, nil
	case len(animations) == 0:
		return nil, errors.New("it has no animation for --animation to choose")
	}
	var chosen []int
	for item := range strings.SplitSeq(*want, ",") {
		i, err := find(item)
		if err != nil {
			if i, err = find(strings.TrimSpace(item)); err != nil {
				return nil, err
			}
		}
		chosen = append(chosen, i)
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// idleNote names the animations after the first, which do not play by default.
func idleNote(animations []gltf.Animation) string {
	const most = 8
	var idle []string
	for i := 1; i < min(len(animations), most+1); i++ {
		idle = append(idle, strings.TrimSuffix(fmt.Sprintf("%d '%s'", i, animations[i].Name), " ''"))
	}
	if more := len(animations) - 1 - most; more > 0 {
		idle = append(idle, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("only the first of %d animations plays; not playing: %s; --animation takes all, or a list",
		len(animations), strings.Join(idle, ", "))
}

// boundsSamples is how many poses stand for a clip when the camera is framed.
const boundsSamples = 16

// clipBounds returns a box around the poses of the clips that world plays from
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
