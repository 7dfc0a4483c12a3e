// Package probe has the tools for looking closely at a frame's pixels, which
// the sandbox and the browser of captures share.
package probe

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
)

// Values words a buffer's samples at a pixel, with digits enough to tell any two
// apart. The pixel must lie in the image.
func Values(b adapter.Buffer, m *screen.Image, at image.Point) string {
	spec, text := b.Spec(), fmt.Sprintf("%-6s", b)
	pixel := m.Pixels[(at.Y*m.Width+at.X)*b.PixelBytes():]
	for c := range spec.Channels {
		text += " " + sample(pixel[c*spec.Sample.Bytes():], spec.Sample)
	}
	return text
}

func sample(data []byte, kind adapter.Sample) string {
	switch v := kind.Value(data); kind {
	case adapter.SampleHalf:
		return number(float32(v), 5)
	case adapter.SampleFloat:
		return number(float32(v), -1)
	default:
		return fmt.Sprint(uint32(v))
	}
}

func number(v float32, digits int) string {
	if v == 0 {
		return "0" // of either sign
	}
	return strconv.FormatFloat(float64(v), 'g', digits, 32)
}

// Pixel returns the pixel of a frame that a window shows at a point, and whether there is one.
func Pixel(point mgl32.Vec2, frame image.Point, window screen.State) (image.Point, bool) {
	if window.Width < 1 || window.Height < 1 {
		return image.Point{}, false
	}
	origin, scale := screen.Fit(frame.X, frame.Y, window.Width, window.Height)
	along := func(i int) int { return int(math.Floor(float64((middle(point[i]) - origin[i]) / scale))) }
	at := image.Pt(along(0), along(1))
	return at, at.In(image.Rectangle{Max: frame})
}

// middle returns the centre of the window's pixel that holds a coordinate.
func middle(v float32) float32 { return float32(math.Floor(float64(v))) + 0.5 }

// DepthRange returns the least and the greatest finite depth of a surface, in metres.
func DepthRange(buffers ...[]byte) (near, far float32) {
	near = math.MaxFloat32
	for _, depths := range buffers {
		for ; len(depths) >= 4; depths = depths[4:] {
			if z := math.Float32frombits(binary.LittleEndian.Uint32(depths)); z > 0 && z <= math.MaxFloat32 {
				near, far = min(near, z), max(far, z)
			}
		}
	}
	if far == 0 {
		return 1, 2
	}
	return near, max(far, near*1.01)
}

// Line joins the lines of a display into one for a terminal.
func Line(lines []string) string {
	return strings.Join(strings.Fields(strings.Join(lines, "; ")), " ")
}
