package flip

import (
	"math"
	"sync"
)

const (
	pixelsPerDegree = 67.0
	// reach is the radius of the widest filter, in pixels: three deviations of blueWide.
	reach = 10
	// featureDeviation is half the width of an edge as the eye detects it, in pixels.
	featureDeviation = 0.5 * 0.082 * pixelsPerDegree
)

// kernel is a filter along one axis.
type kernel struct {
	// weights run from the centre outwards.
	weights []float32
	// mirror is 1 if the other half has the same weights, and -1 if their negatives.
	mirror float32
}

// kernels holds the factors of the paper's filters. Each two-dimensional filter
// is a product of two, or for blue-yellow a sum of two such products.
type kernels struct {
	luminance, redGreen, blueWide, blueNarrow kernel
	// wideShare is blueWide's part of the blue-yellow filter.
	wideShare           float32
	smooth, edge, point kernel
}

var filters = sync.OnceValue(func() *kernels {
	k := new(kernels)
	// A contrast sensitivity function is a sum of terms a sqrt(pi/b) exp(-pi² r²/b), r in degrees.
	term := func(a, b float64) (kernel, float64) {
		weights, sum := gaussian(pixelsPerDegree*math.Sqrt(b/2)/math.Pi, reach)
		// What is dropped here is lost to rounding anyway.
		for weights[len(weights)-1] < 1e-8 {
			weights = weights[:len(weights)-1]
		}
		return kernel{weights, 1}, a * math.Sqrt(math.Pi/b) * sum * sum
	}
	var wide, narrow float64
	k.luminance, _ = term(1, 0.0047)
	k.redGreen, _ = term(1, 0.0053)
	k.blueWide, wide = term(34.1, 0.04)
	k.blueNarrow, narrow = term(13.5, 0.025)
	k.wideShare = float32(wide / (wide + narrow))

	bell, _ := gaussian(featureDeviation, int(math.Ceil(3*featureDeviation)))
	k.smooth = kernel{bell, 1}
	k.edge = derivative(bell, -1, func(x float32) float32 { return x })
	k.point = derivative(bell, 1, func(x float32) float32 { return x*x/(featureDeviation*featureDeviation) - 1 })
	return k
})

// gaussian returns half a bell that sums to 1, and its sum when its peak was 1.
func gaussian(deviation float64, radius int) (weights []float32, sum float64) {
	bell := func(x int) float64 { return math.Exp(-float64(x*x) / (2 * deviation * deviation)) }
	for x := -radius; x <= radius; x++ {
		sum += bell(x)
	}
	for x := range radius + 1 {
		weights = append(weights, float32(bell(x)/sum))
	}
	return weights, sum
}

// derivative multiplies a bell by a factor, and scales the result so that its
// positive weights sum to 1 and its negative ones to -1.
func derivative(bell []float32, mirror float32, factor func(x float32) float32) kernel {
	weights := make([]float32, len(bell))
	var positive, negative float32
	for x := range bell {
		w := bell[x] * factor(float32(x))
		weights[x] = w
		positive, negative = positive+max(w, 0), negative+max(-w, 0)
		if x > 0 {
			positive, negative = positive+max(mirror*w, 0), negative+max(-mirror*w, 0)
		}
	}
	for x, w := range weights {
		if w > 0 {
			weights[x] /= positive
		} else {
			weights[x] /= negative
		}
	}
	return kernel{weights, mirror}
}

// lanes is how many outputs apply keeps in registers.
const lanes = 8

// apply filters src around src[at], src[at+1] and so on into dst, whose length
// is a multiple of lanes. The samples under the kernel lie step apart.
func (k kernel) apply(dst []float32, src *plane, at, step int) {
	for ; len(dst) >= lanes; dst, at = dst[lanes:], at+lanes {
		c, w := (*[lanes]float32)(src[at:]), k.weights[0]
		s0, s1, s2, s3, s4, s5, s6, s7 := w*c[0], w*c[1], w*c[2], w*c[3], w*c[4], w*c[5], w*c[6], w*c[7]
		after, before := at, at
		for _, w := range k.weights[1:] {
			after, before = after+step, before-step
			p, q := (*[lanes]float32)(src[after:after+lanes]), (*[lanes]float32)(src[before:before+lanes])
			if k.mirror > 0 {
				s0, s1, s2, s3 = s0+w*(p[0]+q[0]), s1+w*(p[1]+q[1]), s2+w*(p[2]+q[2]), s3+w*(p[3]+q[3])
				s4, s5, s6, s7 = s4+w*(p[4]+q[4]), s5+w*(p[5]+q[5]), s6+w*(p[6]+q[6]), s7+w*(p[7]+q[7])
			} else {
				s0, s1, s2, s3 = s0+w*(p[0]-q[0]), s1+w*(p[1]-q[1]), s2+w*(p[2]-q[2]), s3+w*(p[3]-q[3])
				s4, s5, s6, s7 = s4+w*(p[4]-q[4]), s5+w*(p[5]-q[5]), s6+w*(p[6]-q[6]), s7+w*(p[7]-q[7])
			}
		}
		dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7] = s0, s1, s2, s3, s4, s5, s6, s7
	}
}
