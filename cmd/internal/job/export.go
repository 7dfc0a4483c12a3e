package job

import (
	"errors"
	"fmt"

	"rendercap/adapter"
)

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
