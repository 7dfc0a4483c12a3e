package diff

import (
	"cmp"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/pixel"
	"rendercap/capture/enginenative"
	"rendercap/internal/codec/exr"
)

// album holds the images that a page shows of a case.
type album struct {
	// report is nil if there is nothing to show.
	report *Report
	// alone is true of a capture that was compared with nothing. It is both sides of report, and shown as B.
	alone bool
	// same lists the frames that are not among the report's, ascending.
	same []int
	// shots is by frame number.
	shots map[int]*shot
}

func newAlbum(c Case) *album {
	a := &album{report: c.Report, shots: map[int]*shot{}}
	if c.Report == nil && c.Capture != "" {
		a.report, a.alone = &Report{A: c.Capture, B: c.Capture}, true
	}
	if a.report == nil {
		return a
	}
	v, err := a.report.viewer()
	if err != nil { // a frame that differs will say so
		return a
	}
	defer v.close()
	a.same = []int{0}
	if x, y := v.sources[0], v.sources[1]; x != nil && y != nil {
		a.same = union(x.frames, y.frames)
	}
	for frame := 1; frame < len(v.names); frame++ {
		a.same = append(a.same, frame)
	}
	a.same = slices.DeleteFunc(a.same, func(frame int) bool {
		_, differs := slices.BinarySearchFunc(a.report.Frames, frame, func(f Frame, n int) int { return f.Frame - n })
		return differs
	})
	return a
}

// lastGood returns the index in same of the frame before the first divergent one, or else 0.
func (a *album) lastGood() int {
	if a.report.FirstDivergentFrame == nil {
		return 0
	}
	after, _ := slices.BinarySearch(a.same, *a.report.FirstDivergentFrame)
	return max(after-1, 0)
}

// read returns a frame's main buffers, colour first, or else the rest; and it names the others.
func (a *album) read(f *Frame, main bool) (pairs []imagePair, others []string, err error) {
	v, err := a.report.viewer()
	if err != nil {
		return nil, nil, err
	}
	defer v.close()
	if v.sources[0] == nil || v.sources[1] == nil {
		p, err := readPlain(v.files(f.Frame))
		return []imagePair{p}, nil, err
	}
	var records [2]*record
	for i, s := range v.sources {
		if i == 1 || !a.alone {
			records[i], _ = s.record(f.Frame) // the report tells of one that is missing
		}
	}
	for b := range adapter.BufferCount {
		p := imagePair{name: b.String(), buffer: b}
		isMain := b == adapter.Color || b == adapter.ID || slices.ContainsFunc(f.Buffers, func(d Buffer) bool { return d.Name == p.name })
		if isMain != main {
			if slices.ContainsFunc(records[:], func(r *record) bool { return r != nil && r.artifacts[b] != nil }) {
				others = append(others, p.name)
			}
			continue
		}
		for i, r := range records {
			if r != nil {
				p.sides[i] = r.image(b)
			}
		}
		pairs = append(pairs, p)
	}
	for _, b := range f.Buffers {
		if key, ok := strings.CutPrefix(b.Name, enginenative.Dir+"/"); ok && main {
			sides := [2]*capture.Image{v.sources[0].exportedImage(f.Frame, key), v.sources[1].exportedImage(f.Frame, key)}
			pairs = append(pairs, imagePair{b.Name, exportedBuffer(key), sides})
		}
	}
	return slices.DeleteFunc(pairs, func(p imagePair) bool { return p.area() == 0 }), others, nil
}

// readPlain reads two image files as they are compared or, if they cannot be aligned, each by itself.
// One path may be empty.
func readPlain(paths [2]string) (imagePair, error) {
	files, err := pixel.LoadPair(cmp.Or(paths[0], paths[1]), cmp.Or(paths[1], paths[0]))
	if err != nil {
		return imagePair{}, err
	}
	p := imagePair{files.Buffer.String(), files.Buffer, [2]*capture.Image{files.A, files.B}}
	for i, path := range paths {
		if path == "" {
			p.sides[i] = nil
		} else if p.sides[i] == nil {
			if files, err = pixel.LoadPair(path, path); err != nil {
				return imagePair{}, err
			}
			p.sides[i] = files.A
		}
	}
	return p, nil
}

// exportedImage returns nil if the file is unreadable, which the report tells.
func (s *source) exportedImage(frame int, key string) *capture.Image {
	if s.export == nil {
		if s.export, _ = s.readExport(); s.export == nil {
			return nil
		}
	}
	data, err := s.read(s.exportedFile(frame, key))
	if err != nil {
		return nil
	}
	file, err := exr.Decode(data)
	if err != nil {
		return nil
	}
	return floats(file, 1)
}
