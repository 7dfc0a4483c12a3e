package flip

import (
	"math"
	"sync"

	"rendercap/internal/srgb"
)

// color is three channels, in the space that its use states.
type color [3]float32

// The paper's constants.
const (
	colorExponent = 0.7
	// Colour distances up to kneeDistance of the largest take up errors to kneeError.
	kneeDistance, kneeError = 0.4, 0.95
)

var linear = sync.OnceValue(func() *[256]float32 {
	var table [256]float32
	for i := range table {
		table[i] = float32(srgb.Decode(float64(i) / 255))
	}
	return &table
})

// The D65 white point; its Y is 1.
const whiteX, whiteZ = 0.950428545, 1.088900371

// toXYZ takes linear sRGB to CIE XYZ divided by the white point.
func toXYZ(r, g, b float32) (x, y, z float32) {
	return 0.41238656/whiteX*r + 0.35759149/whiteX*g + 0.18045049/whiteX*b,
		0.21263682*r + 0.71518298*g + 0.07218020*b,
		0.01933062/whiteZ*r + 0.11919716/whiteZ*g + 0.95037259/whiteZ*b
}

// toRGB undoes toXYZ, and clamps to the gamut.
func toRGB(x, y, z float32) (r, g, b float32) {
	return clamp(3.24100323*whiteX*x - 1.53739897*y - 0.49861588*whiteZ*z),
		clamp(-0.96922425*whiteX*x + 1.87592998*y + 0.04155423*whiteZ*z),
		clamp(0.05563942*whiteX*x - 0.20401121*y + 1.05714898*whiteZ*z)
}

func clamp(v float32) float32 {
	switch {
	case v < 0:
		return 0
	case v > 1:
		return 1
	}
	return v
}

// huntLab takes linear sRGB to L*a*b*, with chroma scaled by lightness for the Hunt effect.
func huntLab(r, g, b float32) color {
	x, y, z := toXYZ(r, g, b)
	x, y, z = labCurve(x), labCurve(y), labCurve(z)
	l := 116*y - 16
	return color{l, 5 * l * (x - y), 2 * l * (y - z)}
}

func labCurve(v float32) float32 {
	const delta = 6.0 / 29
	if v <= delta*delta*delta {
		return v*(1/(3*delta*delta)) + 4.0/29
	}
	// A third of the exponent is within 4% of the cube root, and each step of
	// Halley's method triples the digits. math.Cbrt takes several times as long.
	root := math.Float32frombits(math.Float32bits(v)/3 + 0x2a510000)
	for range 2 {
		cube := root * root * root
		root *= (cube + v + v) / (cube + cube + v)
	}
	return root
}

// distance is the HyAB distance of two results of huntLab, compressed.
func distance(p, q color) float64 {
	da, db := p[1]-q[1], p[2]-q[2]
	return power(math.Abs(float64(p[0]-q[0]))+math.Sqrt(float64(da*da+db*db)), colorExponent)
}

// power is math.Pow for a base that is not negative, without the special cases.
func power(base, exponent float64) float64 {
	if base == 0 {
		return 0
	}
	return math.Exp(exponent * math.Log(base))
}

// largestDistance lies between green and blue.
var largestDistance = distance(huntLab(0, 1, 0), huntLab(0, 0, 1))

// colorError compares two filtered opponent colours: Y, X - Y and Y - Z.
func colorError(p, q color) float64 {
	d := distance(huntLab(toRGB(p[0]+p[1], p[0], p[0]-p[2])), huntLab(toRGB(q[0]+q[1], q[0], q[0]-q[2]))) / largestDistance
	if d < kneeDistance {
		return d * (kneeError / kneeDistance)
	}
	return min(1, kneeError+(d-kneeDistance)*((1-kneeError)/(1-kneeDistance)))
}
