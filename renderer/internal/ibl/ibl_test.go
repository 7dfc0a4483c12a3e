package ibl

import (
	"encoding/binary"
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"rendercap/internal/codec/half"
	"rendercap/scene"
)

// eachTexel gives the index, direction and solid angle of each texel.
func eachTexel(width, height int, visit func(i int, d mgl64.Vec3, area float64)) {
	for y := range height {
		step := math.Pi / float64(height)
		top := step * float64(y)
		area := (math.Cos(top) - math.Cos(top+step)) * 2 * math.Pi / float64(width)
		radius, up := math.Sincos(top + step/2)
		for x := range width {
			sin, cos := math.Sincos(2 * math.Pi * (float64(x) + 0.5) / float64(width))
			visit(y*width+x, mgl64.Vec3{-radius * sin, up, radius * cos}, area)
		}
	}
}

func paint(width, height int, radiance func(mgl64.Vec3) mgl64.Vec3) *scene.EnvironmentMap {
	m := &scene.EnvironmentMap{Width: width, Height: height}
	eachTexel(width, height, func(_ int, d mgl64.Vec3, _ float64) {
		v := radiance(d)
		m.Pixels = append(m.Pixels, float32(v[0]), float32(v[1]), float32(v[2]))
	})
	return m
}

// sky is smooth, differs by channel, and has a part in each harmonic.
func sky(d mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{math.Exp(d.Dot(mgl64.Vec3{0.9, 0.5, -0.7})), 1 + d[0]*d[1] - d[1]*d[2], 0.2 + d[2]*d[2]}
}

func (l *Light) texel(level, i, c int) float64 {
	return float64(half.ToFloat32(binary.LittleEndian.Uint16(l.Levels[level][8*i+2*c:])))
}

func (l *Light) diffuse(n mgl64.Vec3, c int) (sum float64) {
	x, y, z := n.Elem()
	for i, b := range []float64{1, y, z, x, x * y, y * z, 3*z*z - 1, x * z, x*x - y*y} {
		sum += b * float64(l.Irradiance[i][c])
	}
	return sum
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestUniformStaysUniform(t *testing.T) {
	color := mgl64.Vec3{1, 0.25, 3}
	for _, size := range [][2]int{{1, 1}, {700, 33}, {513, 300}} {
		l := Prefilter(paint(size[0], size[1], func(mgl64.Vec3) mgl64.Vec3 { return color }))
		if l.Width != 512 || l.Height != 256 || len(l.Levels) != 6 {
			t.Fatalf("%dx%d with %d levels", l.Width, l.Height, len(l.Levels))
		}
		for level := range l.Levels {
			eachTexel(l.Width>>level, l.Height>>level, func(i int, d mgl64.Vec3, _ float64) {
				for c, want := range color {
					if got := l.texel(level, i, c); got != want || !near(l.diffuse(d, c), want, want/1000) {
						t.Fatalf("%v, level %d, texel %d: %v and diffuse %v, want %v", size, level, i, got, l.diffuse(d, c), want)
					}
				}
			})
		}
	}
}

// ggx is D(h) times n·l for a view along n, straight from the definitions.
func ggx(n, l mgl64.Vec3, roughness float64) float64 {
	if n.Dot(l) <= 0 {
		return 0
	}
	a2, nh := roughness*roughness*roughness*roughness, n.Dot(n.Add(l).Normalize())
	d := nh*nh*(a2-1) + 1
	return n.Dot(l) * a2 / (math.Pi * d * d)
}

func TestSunKeepsItsEnergyAndShape(t *testing.T) {
	const width, height = 1000, 500
	for _, at := range []int{170*width + 310, 400*width + 999, 3*width + 20} {
		m := &scene.EnvironmentMap{Width: width, Height: height, Pixels: make([]float32, 3*width*height)}
		m.Pixels[3*at] = 1e5
		var sun mgl64.Vec3
		var energy float64
		eachTexel(width, height, func(i int, d mgl64.Vec3, area float64) {
			if i == at {
				sun, energy = d, 1e5*area
			}
		})
		l := Prefilter(m)
		for level := range l.Levels {
			var sum, whole float64
			roughness := float64(level) / 5
			eachTexel(l.Width>>level, l.Height>>level, func(i int, d mgl64.Vec3, area float64) {
				sum += area * l.texel(level, i, 0)
				whole += area * ggx(d, sun, roughness)
			})
			if !near(sum, energy, 0.02*energy) {
				t.Errorf("sun %d, level %d: energy %v, want %v", at, level, sum, energy)
			}
			if level == 0 {
				continue
			}
			// Speckle would stray from the lobe. The slack is for the sun's move
			// to the middle of a texel.
			peak := energy * ggx(sun, sun, roughness) / whole
			eachTexel(l.Width>>level, l.Height>>level, func(i int, d mgl64.Vec3, _ float64) {
				want := energy * ggx(d, sun, roughness) / whole
				if got := l.texel(level, i, 0); !near(got, want, 0.35*want+0.06*peak*math.Pow(roughness, 4)) {
					t.Fatalf("sun %d, level %d, texel %d: %v, want %v", at, level, i, got, want)
				}
			})
		}
		eachTexel(50, 25, func(_ int, n mgl64.Vec3, _ float64) {
			if got := l.diffuse(n, 0) * math.Pi / energy; got < -0.015 || !near(got, max(0, n.Dot(sun)), 0.12) {
				t.Fatalf("sun %d: irradiance at cosine %v is %v of the peak", at, n.Dot(sun), got)
			}
		})
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	l := Prefilter(paint(200, 100, sky))
	mean := func(weight func(mgl64.Vec3) float64) (sum mgl64.Vec3) {
		var total float64
		eachTexel(120, 60, func(_ int, d mgl64.Vec3, area float64) {
			w := area * weight(d)
			sum, total = sum.Add(sky(d).Mul(w)), total+w
		})
		return sum.Mul(1 / total)
	}
	eachTexel(7, 5, func(_ int, n mgl64.Vec3, _ float64) {
		for c, want := range mean(func(d mgl64.Vec3) float64 { return max(0, n.Dot(d)) }) {
			if got := l.diffuse(n, c); !near(got, want, 0.005*want) {
				t.Errorf("irradiance at %v, channel %d: %v, want %v", n, c, got, want)
			}
		}
	})
	for level := 1; level < levels; level++ {
		w, h := l.Width>>level, l.Height>>level
		eachTexel(w, h, func(i int, n mgl64.Vec3, _ float64) {
			if i%(w*h/7) != 0 {
				return
			}
			tolerance := 0.02
			if i < w { // a texel is a mean, and most of a polar one lies away from the pole
				tolerance = 0.04
			}
			for c, want := range mean(func(d mgl64.Vec3) float64 { return ggx(n, d, float64(level)/5) }) {
				if got := l.texel(level, i, c); !near(got, want, tolerance*want) {
					t.Errorf("level %d at %v, channel %d: %v, want %v", level, n, c, got, want)
				}
			}
		})
	}
}

func TestHugeRadianceIsClamped(t *testing.T) {
	l := Prefilter(&scene.EnvironmentMap{Width: 1, Height: 1, Pixels: []float32{math.MaxFloat32, 0, 0}})
	for level := range l.Levels {
		if r, g, a := l.texel(level, 0, 0), l.texel(level, 0, 1), l.texel(level, 0, 3); r != half.Max || g != 0 || a != 1 {
			t.Errorf("level %d: red %v, green %v, alpha %v", level, r, g, a)
		}
	}
}

func TestSameOnAnyNumberOfCores(t *testing.T) {
	m := paint(64, 32, sky)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := Prefilter(m)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, Prefilter(m)) {
		t.Error("1 and 5 cores give different light")
	}
}

func BenchmarkPrefilter(b *testing.B) {
	m := paint(2048, 1024, sky)
	for b.Loop() {
		Prefilter(m)
	}
}
