package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/assetfs"
	"rendercap/internal/words"
)

// gallery holds the path of each image of a side, by name.
type gallery map[string]string

// openGallery lists a folder of images, or the capture that a suite made of one.
// It returns nil for any other side.
func openGallery(dir string, allowOutside bool) (g gallery, err error) {
	if layout.IsCapture(dir) {
		g, err = storedGallery(dir)
	} else if names, listing := layout.ListImages(dir); !errors.Is(listing, layout.ErrNotImages) {
		g, err = gallery{}, listing
		for _, name := range names {
			g[name] = filepath.Join(dir, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g)) {
		if !allowOutside && assetfs.Escapes(g[name], dir) {
			return nil, fmt.Errorf("%s %w", g[name], capture.ErrOutside)
		}
	}
	return g, err
}

func storedGallery(dir string) (gallery, error) {
	r, _ := capture.Open(dir) // a fault is met again when the side is opened as a capture
	if r == nil {
		return nil, nil
	}
	defer r.Close()
	if r.Run.Imported == nil || r.Run.Imported.Images == nil {
		return nil, nil
	}
	if !r.Run.Complete {
		return nil, fmt.Errorf("%s: the capture is incomplete", dir)
	}
	originals, _, err := layout.OpenBundle(dir)
	if err != nil && !errors.Is(err, layout.ErrNoBundle) {
		return nil, err
	}
	g := gallery{}
	for frame, name := range r.Run.Imported.Images {
		if g[name] = filepath.Join(dir, layout.ImagePath(frame, adapter.Color)); err == nil && originals.Files[name] != "" {
			g[name] = filepath.Join(dir, layout.StoredPath(originals.Files[name]))
		}
	}
	return g, nil
}

// galleries returns both sides if they are folders of images, and nil if neither is.
func (r *Report) galleries() ([]gallery, error) {
	a, errA := openGallery(r.A, r.AllowOutside)
	b, errB := openGallery(r.B, r.AllowOutside)
	switch err := cmp.Or(errA, errB); {
	case err != nil:
		return nil, err
	case len(a)+len(b) == 0:
		return nil, nil
	case a == nil || b == nil:
		return nil, fmt.Errorf("cannot compare %s with %s: only one is a folder of images; rendercap import makes a capture of it", r.A, r.B)
	}
	return []gallery{a, b}, nil
}

// compareGalleries pairs images by name. Each name is a frame.
func compareGalleries(ctx context.Context, r *Report, o *Options, a, b gallery) error {
	r.Images = union(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	r.FramesCompared = len(r.Images)
	quick := *o
	quick.NoFLIP = true
	for i, name := range r.Images {
		if err := ctx.Err(); err != nil {
			return err
		}
		pair := &Report{A: a[name], B: b[name]}
		if what, text := comparePair(pair, &quick); what != "" {
			pair.Frames = []Frame{{Verdict: Different, Layer: LayerPixels, Findings: []Finding{{Layer: LayerPixels, What: what, Text: text}}}}
		}
		for _, text := range pair.Context {
			r.note(name + ": " + text)
		}
		for _, f := range pair.Frames {
			f.Frame = i
			r.Frames = append(r.Frames, f)
		}
	}
	if !o.NoFLIP {
		r.addFLIP(&viewer{galleries: []gallery{a, b}, names: r.Images})
	}
	r.conclude()
	r.Summary = r.gallerySummary()
	return nil
}

// comparePair compares two files, or returns the finding that says why it cannot.
func comparePair(pair *Report, o *Options) (what, text string) {
	switch {
	case pair.A == "":
		return "missing_image", "the image is only in B"
	case pair.B == "":
		return "missing_image", "the image is only in A"
	}
	if err := comparePlain(pair, o); err != nil {
		return "unreadable", err.Error()
	}
	return "", ""
}

func (r *Report) gallerySummary() string {
	f, all := r.first(), words.Grouped(r.FramesCompared, "image")
	if f == nil {
		return "identical: " + all
	}
	n := len(slices.DeleteFunc(slices.Clone(r.Frames), func(other Frame) bool { return other.Verdict != f.Verdict }))
	return fmt.Sprintf("%s: %d of %s; %s", strings.ReplaceAll(string(r.Verdict), "_", " "), n, all, r.imageLine(f))
}

// imageLine says how one image of a folder differs.
func (r *Report) imageLine(f *Frame) string {
	var parts []string
	for _, c := range f.Findings {
		parts = append(parts, c.Text)
	}
	for _, b := range f.Buffers {
		parts = append(parts, b.sentence())
	}
	return r.Images[f.Frame] + ": " + strings.Join(parts, "; ")
}

// imageLines lists the images that differ, but for that of the summary.
func (r *Report) imageLines() (lines []string) {
	first := r.first()
	for i := range r.Frames {
		if f := &r.Frames[i]; f != first && f.Verdict == Different {
			lines = append(lines, "  "+r.imageLine(f))
		}
	}
	return lines
}

// files returns the plain images of a frame. A path is empty if its side lacks the image.
func (v *viewer) files(frame int) [2]string {
	if v.galleries == nil {
		return v.paths
	}
	return [2]string{v.galleries[0][v.names[frame]], v.galleries[1][v.names[frame]]}
}
