package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// gains turns the mean of radiance times a basis function into a coefficient of
// irradiance/π: the clamped cosine's factor for the band (1, 2/3, 1/4) over the
// mean square of the function.
var gains = [9]float64{1, 2, 2, 2, 15.0 / 4, 15.0 / 4, 5.0 / 16, 15.0 / 4, 15.0 / 16}

// undershoot is how far irradiance may dip below 0, as a share of its mean.
const undershoot = 0.05

// basis returns the spherical harmonics, unscaled, at the middle of a texel.
func (p *panorama) basis(column, row int) [9]float64 {
	radius, y := p.polar(row)
	sin, cos := math.Sincos(2 * math.Pi * ((float64(column)+0.5)/float64(p.width) - 0.5))
	x, z := radius*sin, -radius*cos
	return [9]float64{1, y, z, x, x * y, y * z, 3*z*z - 1, x * z, x*x - y*y}
}

func irradiance(p *panorama) (out [9]mgl32.Vec3) {
	var sh [9]mgl64.Vec3
	var area float64
	for y := range p.height {
		weight, _ := p.polar(y)
		area += weight * float64(p.width)
		row := p.row(y)
		for x := range p.width {
			for i, b := range p.basis(x, y) {
				for c := range 3 {
					sh[i][c] += b * weight * float64(row[3*x+c])
				}
			}
		}
	}
	for i := range sh {
		sh[i] = sh[i].Mul(gains[i] / area)
	}
	dering(&sh)
	for i := range sh {
		for c, v := range sh[i] {
			out[i][c] = float32(min(max(v, -math.MaxFloat32), math.MaxFloat32))
		}
	}
	return out
}

// dering blends toward the mean just enough to lift the negative ring that nine
// terms leave behind a strong sun. The energy stays, and soft light is untouched.
func dering(sh *[9]mgl64.Vec3) {
	floor := -undershoot * max(sh[0][0], sh[0][1], sh[0][2])
	keep := 1.0
	normals := panorama{width: 64, height: 32}
	for n := range normals.width * normals.height {
		var e mgl64.Vec3
		for i, b := range normals.basis(n%normals.width, n/normals.width) {
			e = e.Add(sh[i].Mul(b))
		}
		for c, mean := range sh[0] {
			if e[c] < floor {
				keep = min(keep, (mean-floor)/(mean-e[c]))
			}
		}
	}
	for i := 1; i < len(sh); i++ {
		sh[i] = sh[i].Mul(keep)
	}
}
