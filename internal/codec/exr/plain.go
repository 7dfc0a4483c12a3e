package exr

import "slices"

// plainRun is how many chunks a hasty [Encoder] stores plain after one that
// compressed badly, before it tries again.
const plainRun = 15

// appendPlain appends interleaved rows as a chunk's uncompressed data.
func (e *Encoder) appendPlain(file, rows []byte, width, stride int) []byte {
	for row := range slices.Chunk(rows, width*stride) {
		for _, c := range e.channels {
			start, size := len(file), width*c.Type.Size()
			file = slices.Grow(file, size)[:start+size]
			plane, at := file[start:], c.Offset
			switch {
			case at == Zero:
				clear(plane)
			case c.Type == Half:
				for ; len(plane) >= 2; plane, at = plane[2:], at+stride {
					le.PutUint16(plane, le.Uint16(row[at:at+2]))
				}
			default:
				for ; len(plane) >= 4; plane, at = plane[4:], at+stride {
					le.PutUint32(plane, le.Uint32(row[at:at+4]))
				}
			}
		}
	}
	return file
}
