package store

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"

	"rendercap/capture"
	"rendercap/internal/words"
)

// FirstDifference says where the captures of two runs of one input stop being canonically
// equal. It is empty if they do not. Records hold their pixels' hashes, so no image is read.
func FirstDifference(first, second string) (string, error) {
	a, err := capture.Open(first)
	if err != nil {
		return "", err
	}
	defer a.Close()
	b, err := capture.Open(second)
	if err != nil {
		return "", err
	}
	defer b.Close()
	for frame := range min(len(a.Frames), len(b.Frames)) {
		x, errA := a.Record(frame)
		y, errB := b.Record(frame)
		if err := cmp.Or(errA, errB); err != nil {
			return "", err
		}
		if !x.Equal(y) {
			return fmt.Sprintf("frame %d is the first that differs, in its %s", frame, differingPart(x, y)), nil
		}
	}
	if len(a.Frames) != len(b.Frames) {
		return fmt.Sprintf("one run has %s and the other %d", words.Count(len(a.Frames), "frame"), len(b.Frames)), nil
	}
	return "", nil
}

func differingPart(a, b *capture.Record) string {
	switch {
	case a.SceneHash != b.SceneHash:
		return "scene"
	case !reflect.DeepEqual(a.PixelArtifact, b.PixelArtifact) || !maps.Equal(a.Buffers, b.Buffers):
		return "pixels"
	case !reflect.DeepEqual(a.Program, b.Program):
		return "commands"
	}
	return "record"
}
