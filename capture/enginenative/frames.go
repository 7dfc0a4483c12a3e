package enginenative

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
)

// FrameSet is a list of ranges of frames, each a first and a last.
type FrameSet [][2]int

// ParseFrameSet reads a list such as "5,10-20".
func ParseFrameSet(text string) (FrameSet, error) {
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

// Exports reports whether a run exports a frame, by the export and export_frames
// of its run.json and the frame's history.reset.
func Exports(export, frames string, frame int, reset adapter.Reset) bool {
	if set, err := ParseFrameSet(frames); err == nil {
		return export == Name && set.Has(frame)
	}
	return export == Name && reset == ""
}
