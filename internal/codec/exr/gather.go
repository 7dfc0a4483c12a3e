package exr

// pickBytes is the size of a group of pixels that a picker shuffles at once.
const pickBytes = 64

// picker takes one channel's 16 bytes out of a group of four-channel pixels,
// where the processor can shuffle bytes. The zero value takes nothing.
type picker struct {
	pixels int // in a group
	// masks says, for each quarter of the group, which of its bytes goes to each
	// place of the result; 0x80 is none.
	masks [pickBytes]byte
}

// newPicker keeps the channel's bytes in order, or splits them: even, then odd.
func newPicker(c Channel, stride int, split bool) (p picker) {
	size := c.Type.Size()
	if c.Offset == Zero || stride != 4*size {
		return p
	}
	p.pixels = pickBytes / stride
	for i := range p.masks {
		p.masks[i] = 0x80
	}
	for i := range 16 {
		from, to := i/size*stride+c.Offset+i%size, i
		if split {
			to = i%2*8 + i/2
		}
		p.masks[from&^15+to] = byte(from & 15)
	}
	return p
}

// source takes a channel's samples out of interleaved pixels.
type source struct {
	Channel
	stride       int
	split, plain picker
}

func newSource(c Channel, stride int) source {
	return source{c, stride, newPicker(c, stride, true), newPicker(c, stride, false)}
}

// gatherSplit copies out the channel's even and odd bytes.
func (s *source) gatherSplit(even, odd, pixels []byte) {
	done, stride := s.split.pick(even, odd, 8, pixels), s.stride
	at, skip := s.Offset+done*stride, done*s.Type.Size()/2
	even, odd = even[skip:], odd[skip:len(even)]
	switch {
	case s.Offset == Zero:
		clear(even)
		clear(odd)
	case s.Type == Half:
		// Four samples at a time: their low bytes make one word, and their high bytes another.
		for ; len(even) >= 4 && len(odd) >= 4; even, odd, at = even[4:], odd[4:], at+4*stride {
			p := pixels[at:]
			lo := uint32(le.Uint16(p)) | uint32(le.Uint16(p[2*stride:]))<<16
			hi := uint32(le.Uint16(p[stride:])) | uint32(le.Uint16(p[3*stride:]))<<16
			le.PutUint32(even, lo&0x00ff00ff|hi&0x00ff00ff<<8)
			le.PutUint32(odd, lo>>8&0x00ff00ff|hi&0xff00ff00)
		}
		for i := range even {
			v := le.Uint16(pixels[at : at+2])
			even[i], odd[i] = byte(v), byte(v>>8)
			at += stride
		}
	default:
		for i := 1; i < len(even); i += 2 {
			v := le.Uint32(pixels[at : at+4])
			even[i-1], odd[i-1], even[i], odd[i] = byte(v), byte(v>>8), byte(v>>16), byte(v>>24)
			at += stride
		}
	}
}

// gatherPlain copies out the channel's samples.
func (s *source) gatherPlain(plane, pixels []byte) {
	done, stride := s.plain.pick(plane, plane[min(8, len(plane)):], 16, pixels), s.stride
	at := s.Offset + done*stride
	plane = plane[done*s.Type.Size():]
	switch {
	case s.Offset == Zero:
		clear(plane)
	case s.Type == Half:
		for ; len(plane) >= 2; plane, at = plane[2:], at+stride {
			le.PutUint16(plane, le.Uint16(pixels[at:at+2]))
		}
	default:
		for ; len(plane) >= 4; plane, at = plane[4:], at+stride {
			le.PutUint32(plane, le.Uint32(pixels[at:at+4]))
		}
	}
}
