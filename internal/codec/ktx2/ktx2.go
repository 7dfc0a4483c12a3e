// Package ktx2 decodes two-dimensional KTX 2.0 textures to 8-bit RGBA: the ETC1S
// and UASTC forms of Basis Universal, and uncompressed 8-bit RGB and RGBA.
package ktx2

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// Magic starts every file.
const Magic = "\xabKTX 20\xbb\r\n\x1a\n"

// Decode returns the stored mip levels, largest first. Each is RGBA with straight
// alpha, top row first, and half as wide and high as the one before, rounded down.
func (f *File) Decode() ([][]byte, error) {
	decode := f.decodePlain
	switch f.model {
	case modelUASTC:
		decode = f.decodeUASTC
	case modelETC1S:
		books, err := readCodebooks(f.global, len(f.levels))
		if err != nil {
			return nil, fmt.Errorf("the ETC1S codebooks: %w", err)
		}
		decode = func(l *level, out canvas) error { return books.decodeLevel(l, f.hasSecondSlice, out) }
	}
	levels := make([][]byte, len(f.levels))
	err := inParallel(len(levels), func(i int) error {
		l := &f.levels[i]
		levels[i] = make([]byte, 4*l.width*l.height)
		if err := decode(l, canvas{l.width, l.height, levels[i]}); err != nil {
			return fmt.Errorf("level %d: %w", i, err)
		}
		f.layout.apply(levels[i])
		f.swizzle.apply(levels[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	return levels, nil
}

func (f *File) decodePlain(l *level, out canvas) error {
	data, err := f.inflate(l)
	if err != nil {
		return err
	}
	if f.texelBytes == 4 {
		copy(out.pixels, data)
		return nil
	}
	for i := range l.width * l.height {
		*(*[4]byte)(out.pixels[4*i:]) = [4]byte{data[3*i], data[3*i+1], data[3*i+2], 0xff}
	}
	return nil
}

// zstdDecoder writes no more than its destination has room for.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

// inflate returns the l.plainBytes bytes of a level that is not ETC1S.
func (f *File) inflate(l *level) ([]byte, error) {
	if f.scheme == schemeNone {
		return l.data, nil
	}
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	data, err := decoder.DecodeAll(l.data, make([]byte, 0, l.plainBytes))
	if err != nil {
		return nil, fmt.Errorf("corrupt Zstandard data: %w", err)
	}
	if len(data) != l.plainBytes {
		return nil, fmt.Errorf("the Zstandard data holds %d bytes, not %d", len(data), l.plainBytes)
	}
	return data, nil
}

// inParallel runs n jobs, and returns the error of the lowest one that fails.
func inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				errs[i] = job(i)
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}
