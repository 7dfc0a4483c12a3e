package runzip

import "golang.org/x/sys/cpu"

var fast = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// markFast marks whole groups. It returns how many bytes they hold, their sum,
// and their sum weighted from done for the first down to 1 for the last.
func markFast(marks, p []byte) (done int, sum, weighted uint64) {
	groups := (len(p) - period) / groupBytes
	if !fast || groups == 0 {
		return 0, 0, 0
	}
	sum, weighted = markAVX2(marks[:groups], p)
	return groups * groupBytes, sum, weighted
}

// subtractFast takes slices of one length.
func subtractFast(dst, a, b []byte, bias byte) (done int) {
	if !fast || len(dst) < 32 {
		return 0
	}
	subtractAVX2(dst, a, b, bias)
	return len(dst)
}

// putLiteralsFast needs room in w.buf for the codes, and 8 bytes more.
func (w *bitWriter) putLiteralsFast(p []byte, codes *[symbols]code) (done int) {
	if done = len(p) &^ 3; !fast || done == 0 {
		return 0
	}
	var n int
	n, w.pending, w.count = putLiteralsBMI2(w.buf[len(w.buf):cap(w.buf)], p[:done], codes, w.pending, w.count)
	w.buf = w.buf[:len(w.buf)+n]
	return done
}

//go:noescape
func markAVX2(marks, p []byte) (sum, weighted uint64)

//go:noescape
func subtractAVX2(dst, a, b []byte, bias byte)

//go:noescape
func putLiteralsBMI2(dst, p []byte, codes *[symbols]code, pending uint64, count uint) (n int, newPending uint64, newCount uint)
