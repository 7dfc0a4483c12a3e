//go:build !amd64

package exr

func (*picker) pick(_, _ []byte, _ int, _ []byte) (pixels int) { return 0 }
