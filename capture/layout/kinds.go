package layout

import (
	"fmt"
	"slices"
	"strings"
)

// The kinds of record. Every frame has a render-frame; the rest are optional.
const (
	KindRenderFrame   = "render-frame"
	KindFrameTrace    = "frame-trace"
	KindAnimationPose = "animation-pose"
	KindFXLifecycle   = "fx-lifecycle"
)

// OptionalKinds lists the kinds that a run may ask for.
var OptionalKinds = []string{KindFrameTrace, KindAnimationPose, KindFXLifecycle}

// ParseKinds reads a list such as "frame-trace,fx-lifecycle", or "all", into a
// value for the settings of a run. It accepts render-frame, and leaves it out.
func ParseKinds(text string) ([]string, error) {
	if text == "" {
		return nil, nil
	}
	var asked []string
	for name := range strings.SplitSeq(text, ",") {
		switch name = strings.TrimSpace(name); {
		case name == "all":
			asked = append(asked, OptionalKinds...)
		case name == KindRenderFrame, slices.Contains(OptionalKinds, name):
			asked = append(asked, name)
		default:
			return nil, fmt.Errorf("unknown kind %q; want all, or any of %s,%s", name, KindRenderFrame, strings.Join(OptionalKinds, ","))
		}
	}
	var kinds []string
	for _, kind := range OptionalKinds {
		if slices.Contains(asked, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

// The symbols that mark a draw, a pose and an emitter's step among a frame-trace's events.
const (
	SymbolDraw = "draw"
	SymbolPose = "pose"
	SymbolStep = "fx_step"
)
