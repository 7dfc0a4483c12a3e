// Package ibl filters an environment map for image-based lighting.
package ibl

import (
	"encoding/binary"
	"runtime"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/codec/half"
	"rendercap/scene"
)

const (
	baseWidth = 512
	levels    = 6
	// finestRough is the last level that is convolved at its own size. Rougher
	// ones are convolved at that size too, or a sun would snap to a coarse texel.
	finestRough = 2
)

// Light is an environment as a shader reads it.
type Light struct {
	Width, Height int // of level 0
	// Levels is a mip chain of little-endian half RGBA, laid out as the map is.
	// Level i is convolved with the GGX lobe of roughness i/5, seen along the
	// normal. Radiance past the range of a half is clamped after filtering.
	Levels [][]byte
	// Irradiance/π at the unit normal (x, y, z) is the sum of these times
	// 1, y, z, x, xy, yz, 3zz-1, xz, xx-yy. It may dip a little below 0.
	Irradiance [9]mgl32.Vec3
}

// Prefilter filters a valid map. It sums over every texel and draws no samples,
// so a small sun leaves no noise. The number of cores does not change the result.
func Prefilter(m *scene.EnvironmentMap) *Light {
	sharp := []*panorama{(&panorama{m.Width, m.Height, m.Pixels}).resized(baseWidth)}
	for i := range finestRough {
		sharp = append(sharp, sharp[i].resized(sharp[i].width/2))
	}
	l := &Light{Width: baseWidth, Height: baseWidth / 2, Levels: [][]byte{sharp[0].halves()}, Irradiance: irradiance(sharp[1])}
	for i := 1; i < levels; i++ {
		rough := convolve(sharp[min(i, finestRough)], float64(i)/(levels-1))
		l.Levels = append(l.Levels, rough.resized(baseWidth>>i).halves())
	}
	return l
}

// halves returns the texels as opaque half RGBA.
func (p *panorama) halves() []byte {
	out := make([]byte, 0, 8*p.width*p.height)
	for i := 0; i < len(p.pixels); i += 3 {
		for _, v := range [4]float32{p.pixels[i], p.pixels[i+1], p.pixels[i+2], 1} {
			out = binary.LittleEndian.AppendUint16(out, half.FromFloat32(min(v, half.Max)))
		}
	}
	return out
}

// parallel calls do for each i below n, on all cores.
func parallel(n int, do func(i int)) {
	var wg sync.WaitGroup
	workers := min(n, runtime.GOMAXPROCS(0))
	for first := range workers {
		wg.Go(func() {
			for i := first; i < n; i += workers {
				do(i)
			}
		})
	}
	wg.Wait()
}
