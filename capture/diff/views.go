package diff

import (
	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/diff/internal/pixel"
)

// view is what one side shows of a frame. An absent or unreadable image is nil.
type view struct{ color, id *capture.Image }

// viewer reads the images that a report is about. It is safe for concurrent use.
type viewer struct {
	paths [2]string
	// sources are nil for plain images.
	sources [2]*source
}

// viewer opens both sides again. The caller must close it.
func (r *Report) viewer() (*viewer, error) {
	v := &viewer{paths: [2]string{r.A, r.B}}
	for i, path := range v.paths {
		plain, err := isImage(path)
		if err == nil && !plain {
			v.sources[i], err = openSource("AB"[i:i+1], path, r.AllowOutside)
		}
		if err != nil {
			v.close()
			return nil, err
		}
	}
	return v, nil
}

func (v *viewer) close() {
	for _, s := range v.sources {
		if s != nil {
			s.close()
		}
	}
}

func (v *viewer) images(frame int) (a, b view) { return v.side(0, frame), v.side(1, frame) }

func (v *viewer) side(i, frame int) view {
	if s := v.sources[i]; s != nil {
		if r, err := s.record(frame); err == nil {
			return view{r.image(adapter.Color), r.image(adapter.ID)}
		}
	} else if img, err := pixel.LoadColor(v.paths[i]); err == nil {
		return view{color: img}
	}
	return view{}
}

// images returns what the two sides show of one frame.
func (r *Report) images(frame int) (a, b view, err error) {
	v, err := r.viewer()
	if err != nil {
		return a, b, err
	}
	defer v.close()
	a, b = v.images(frame)
	return a, b, nil
}
