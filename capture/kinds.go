package capture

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

var optionalKinds = []string{KindFrameTrace, KindAnimationPose, KindFXLifecycle}

// ParseKinds reads a list such as "frame-trace,fx-lifecycle", or "all", into a
// value for [Settings].Kinds. It accepts render-frame, and leaves it out.
func ParseKinds(text string) ([]string, error) {
	if text == "" {
		return nil, nil
	}
	var asked []string
	for name := range strings.SplitSeq(text, ",") {
		switch name = strings.TrimSpace(name); {
		case name == "all":
			asked = append(asked, optionalKinds...)
		case name == KindRenderFrame, slices.Contains(optionalKinds, name):
			asked = append(asked, name)
		default:
			return nil, fmt.Errorf("unknown kind %q; want all, or any of %s,%s", name, KindRenderFrame, strings.Join(optionalKinds, ","))
		}
	}
	var kinds []string
	for _, kind := range optionalKinds {
		if slices.Contains(asked, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}
