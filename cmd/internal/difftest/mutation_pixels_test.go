package difftest

import (
	"bytes"
	"encoding/binary"
	"testing"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// tally counts the pixels whose colour differs, without the diff's help.
type tally struct {
	// shown counts those where either side has the mutated object's id.
	shown int
	// veiled counts the others where either side has the id of an emitter or a
	// layer, through which a change may show.
	veiled int
}

// seeThrough reports whether an id is that of one of the stage's emitters or layers.
func seeThrough(id scene.ObjectID) bool { return id >= 14 && id <= 17 || id >= 50 }

func tallyPixels(t *testing.T, dirA, dirB string, frame int, object scene.ObjectID) (n tally) {
	colorA, idsA := colorAndIDs(t, dirA, frame)
	colorB, idsB := colorAndIDs(t, dirB, frame)
	for i := 0; i < len(colorA); i += 4 {
		a, b := scene.ObjectID(binary.LittleEndian.Uint32(idsA[i:])), scene.ObjectID(binary.LittleEndian.Uint32(idsB[i:]))
		switch {
		case bytes.Equal(colorA[i:i+4], colorB[i:i+4]):
		case object != 0 && (a == object || b == object):
			n.shown++
		case seeThrough(a) || seeThrough(b):
			n.veiled++
		}
	}
	return n
}

// colorAndIDs returns two buffers of a frame, each with four bytes a pixel.
func colorAndIDs(t *testing.T, dir string, frame int) (color, ids []byte) {
	r, err := capture.Open(dir)
	testkit.Must(t, err)
	defer func() { testkit.Must(t, r.Close()) }()
	record, err := r.Record(frame)
	testkit.Must(t, err)
	read := func(b adapter.Buffer) []byte {
		m, err := r.Image(record, b)
		testkit.Must(t, err)
		return m.Pixels
	}
	return read(adapter.Color), read(adapter.ID)
}
