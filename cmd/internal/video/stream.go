package video

import (
	"image"
	"io"

	"golang.org/x/image/draw"

	"rendercap/adapter"
	"rendercap/capture"
)

// stream reads as the frames of a capture in order, each sRGB RGBA of one size.
type stream struct {
	capture *capture.Reader
	format  format

	next   int
	size   image.Point  // of the first frame
	canvas *image.NRGBA // that size, or made even
	unread []byte
	err    error
}

func (s *stream) Read(p []byte) (int, error) {
	if len(s.unread) == 0 {
		if s.next == s.capture.Run.Settings.Frames {
			return 0, io.EOF
		}
		if s.err = s.advance(); s.err != nil {
			return 0, s.err
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// advance puts the next frame on the canvas.
func (s *stream) advance() error {
	record, err := s.capture.Record(s.next)
	if err != nil {
		return err
	}
	img, err := s.capture.Image(record, adapter.Color)
	if err != nil {
		return err
	}
	frame := &image.NRGBA{Pix: img.Pixels, Stride: 4 * img.Width, Rect: image.Rect(0, 0, img.Width, img.Height)}
	if s.canvas == nil {
		s.size = frame.Rect.Size()
		bounds := frame.Rect
		if s.format.even {
			bounds.Max = image.Pt(img.Width+img.Width%2, img.Height+img.Height%2)
		}
		s.canvas = image.NewNRGBA(bounds)
	}
	if frame.Rect.Size() != s.size {
		frame = fit(frame, s.size)
	}
	if !s.format.alpha {
		overBlack(frame.Pix)
	}
	extend(s.canvas, frame)
	s.next, s.unread = s.next+1, s.canvas.Pix
	return nil
}

// fit scales a frame to lie in the middle of a transparent image of that size.
func fit(frame *image.NRGBA, size image.Point) *image.NRGBA {
	from := frame.Rect.Size()
	to := image.Pt(max(1, min(size.X, from.X*size.Y/from.Y)), max(1, min(size.Y, from.Y*size.X/from.X)))
	out := image.NewNRGBA(image.Rectangle{Max: size})
	draw.BiLinear.Scale(out, image.Rectangle{Max: to}.Add(size.Sub(to).Div(2)), frame, frame.Rect, draw.Src, nil)
	return out
}

// overBlack makes pixels with straight alpha opaque, as an image viewer would.
func overBlack(pixels []byte) {
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		if alpha := int(pixels[3]); alpha < 255 {
			for c := range 3 {
				pixels[c] = byte((int(pixels[c])*alpha + 127) / 255)
			}
			pixels[3] = 255
		}
	}
}

// extend copies a frame to a canvas that may be a pixel wider or taller, and
// repeats the edge there.
func extend(canvas, frame *image.NRGBA) {
	for y := range canvas.Rect.Dy() {
		from := frame.Pix[min(y, frame.Rect.Dy()-1)*frame.Stride:][:frame.Stride]
		to := canvas.Pix[y*canvas.Stride:][:canvas.Stride]
		copy(to, from)
		copy(to[len(from):], from[len(from)-4:])
	}
}
