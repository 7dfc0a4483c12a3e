//go:build !amd64

package runzip

func markFast(_, _ []byte) (done int, sum, weighted uint64) { return 0, 0, 0 }

func subtractFast(_, _, _ []byte, _ byte) (done int) { return 0 }

func (*bitWriter) putLiteralsFast([]byte, *[symbols]code) (done int) { return 0 }
