package inspect

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/scene"
)

// images are a frame's buffers; nil where one was not captured.
type images [adapter.BufferCount]*capture.Image

func readBuffers(r *capture.Reader, record *capture.Record) (all images, err error) {
	for b := range adapter.AllBuffers.All() {
		artifact, ok := record.Artifact(b)
		if !ok {
			continue
		}
		if all[b], err = r.Image(record, b); err != nil {
			return all, err
		}
		if all[b].SHA256() != artifact.SHA256 {
			return all, fmt.Errorf("%q does not hold the pixels that frame %d recorded", artifact.Path, record.FrameID)
		}
	}
	return all, nil
}

func (all images) at(x, y int) (*Pixel, error) {
	p := &Pixel{X: x, Y: y, Buffers: map[string][]Sample{}}
	for b, m := range all {
		if m == nil {
			continue
		}
		if x < 0 || y < 0 || x >= m.Width || y >= m.Height {
			return nil, fmt.Errorf("pixel %d,%d is outside the frame, which runs from 0,0 to %d,%d", x, y, m.Width-1, m.Height-1)
		}
		spec := adapter.Buffer(b).Spec()
		for c := range spec.Channels {
			offset := ((y*m.Width+x)*len(spec.Channels) + c) * spec.Sample.Bytes()
			p.Buffers[spec.Name] = append(p.Buffers[spec.Name], Sample(spec.Sample.Value(m.Pixels[offset:])))
		}
	}
	if len(p.Buffers) == 0 {
		return nil, errors.New("the frame was captured without buffers, so it has no pixels")
	}
	return p, nil
}

func idAt(ids *capture.Image, i int) scene.ObjectID {
	return scene.ObjectID(binary.LittleEndian.Uint32(ids.Pixels[4*i:]))
}

// coverage counts an object's pixels, and returns the index of the one nearest their centre.
func coverage(ids *capture.Image, id scene.ObjectID) (count, middle int) {
	var sumX, sumY int
	for i := range ids.Width * ids.Height {
		if idAt(ids, i) == id {
			count, sumX, sumY = count+1, sumX+i%ids.Width, sumY+i/ids.Width
		}
	}
	best := math.MaxInt
	for i := range ids.Width * ids.Height {
		if idAt(ids, i) != id {
			continue
		}
		if dx, dy := i%ids.Width-sumX/count, i/ids.Width-sumY/count; dx*dx+dy*dy < best {
			best, middle = dx*dx+dy*dy, i
		}
	}
	return count, middle
}
