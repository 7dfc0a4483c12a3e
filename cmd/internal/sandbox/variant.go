package sandbox

import (
	"cmp"
	"slices"
	"strconv"
)

// variant is the user's choice among the variants of the model at path. A nil
// name stands for its default materials.
type variant struct {
	path string
	name *string
}

// cycleVariant loads the model again in its next variant, or after the last in none.
func (s *sandbox) cycleVariant() {
	content := cmp.Or(s.playback.next, s.playback.content)
	names, path := content.Variants, content.Input.Path
	if len(names) == 0 {
		s.display.notify("the input has no variants")
		return
	}
	now, next := content.Settings.Variant, 0
	if s.variant.path == path { // it may have failed to load, and is then passed over
		now = s.variant.name
	}
	if now != nil {
		if next = slices.Index(names, *now) + 1; next == 0 {
			index, _ := strconv.Atoi(*now)
			next = index + 1
		}
	}
	s.variant = variant{path: path}
	notice := "default materials"
	if next < len(names) {
		s.variant.name, notice = &names[next], "variant "+names[next]
		if names[next] == "" || slices.Index(names, names[next]) != next {
			s.variant.name = new(strconv.Itoa(next))
		}
	}
	s.request(&load{path: path, why: toStart, notice: notice})
}
