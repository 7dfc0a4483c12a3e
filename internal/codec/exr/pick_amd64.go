package exr

import "golang.org/x/sys/cpu"

// pick shuffles the whole groups of src, and returns how many pixels they hold.
// The halves of each result go to low and high, step bytes after the last.
func (p *picker) pick(low, high []byte, step int, src []byte) (pixels int) {
	groups := len(src) / pickBytes
	if !cpu.X86.HasSSSE3 || p.pixels == 0 || groups == 0 {
		return 0
	}
	end := (groups-1)*step + 8
	pickSSSE3(low[:end], high[:end], step, src[:groups*pickBytes], &p.masks)
	return groups * p.pixels
}

//go:noescape
func pickSSSE3(low, high []byte, step int, src []byte, masks *[pickBytes]byte)
