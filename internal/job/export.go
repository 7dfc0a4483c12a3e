package job

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
)

// FrameSet is a list of ranges of frames, each a first and a last.
type FrameSet [][2]int

// parseFrameSet reads a list such as "5,10-20".
func parseFrameSet(text string) (FrameSet, error) {
	var set FrameSet
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(strings.TrimSpace(to))
		if firstErr != nil || lastErr != nil || last < first {
			return nil, fmt.Errorf("%q is not a frame or a rising range; want a list such as 5,10-20", part)
		}
		set = append(set, [2]int{first, last})
	}
	return set, nil
}

// Has reports whether a frame is in the set.
func (s FrameSet) Has(frame int) bool {
	return slices.ContainsFunc(s, func(r [2]int) bool { return r[0] <= frame && frame <= r[1] })
}

// String returns the form that --export-frames takes.
func (s FrameSet) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		if parts[i] = strconv.Itoa(r[0]); r[1] != r[0] {
			parts[i] += "-" + strconv.Itoa(r[1])
		}
	}
	return strings.Join(parts, ",")
}

// checkExport refuses complete settings whose export cannot be made.
func (s Settings) checkExport() error {
	switch {
	case s.Export == nil && s.ExportFrames != nil:
		return errors.New("--export-frames picks the frames of an export, so it needs --export engine-native")
	case s.Export == nil && s.Reference != nil:
		return errors.New("--reference adds images to an export, so it needs --export engine-native")
	case s.Export == nil:
		return nil
	case *s.AA != adapter.AATAA:
		return fmt.Errorf("--export writes the buffers of TAA, so it cannot go with --aa %s", *s.AA)
	case *s.Frames < 2:
		return errors.New("--export needs --frames 2 or more, because the first frame has no history")
	}
	for _, r := range orZero(s.ExportFrames) {
		if r[1] >= *s.Frames {
			return fmt.Errorf("--export-frames names frame %d, but the run has frames 0 to %d", r[1], *s.Frames-1)
		}
	}
	return nil
}
