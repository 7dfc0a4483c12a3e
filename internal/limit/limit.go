// Package limit states how large input may be. Readers check a size here
// before they allocate for it.
package limit

import (
	"fmt"

	"rendercap/internal/platform"
)

// Limit is a named upper bound.
type Limit struct {
	Name string
	Max  int64
}

// The limits, set well above real use. docs/limits.md lists them for users.
var (
	ImageSide        = Limit{"image side in pixels", 16384}
	ImagePixels      = Limit{"pixels in an image", 1 << 27}
	Vertices         = Limit{"vertices in a mesh", 1 << 26}
	Indices          = Limit{"indices in a mesh", 1 << 28}
	KeyValues        = Limit{"values in an animation sampler", 1 << 26}
	Objects          = Limit{"objects in a scene", 1 << 22}
	Nesting          = Limit{"depth of the object hierarchy", 1024}
	Lights           = Limit{"lights in a scene", 240}
	Particles        = Limit{"particles in a scene", 1 << 22}
	Layers           = Limit{"layers in a tile scene", 256}
	LayerSide        = Limit{"columns or rows in a layer", 1 << 16}
	LayerCells       = Limit{"cells in a layer", 1 << 24}
	DeltaCells       = Limit{"cells laid out by one delta", 1 << 27}
	SceneCells       = Limit{"cells in a scene", 1 << 27}
	SceneGlyphPixels = Limit{"pixels in the fonts and glyph banks of a scene", 1 << 27}
	ScenePixels      = Limit{"pixels in the textures and environment of a scene", 1 << 31}
	SceneBytes       = Limit{"bytes of geometry, keyframes and names in a scene", 1 << 33}
	JPEGScans        = Limit{"scans in a JPEG image", 1000}
	ModelItems       = Limit{"JSON objects in a model", 1 << 25}
	ModelBytes       = Limit{"bytes of geometry and keyframes in a model", 1 << 33}
	ModelPixels      = Limit{"pixels in all the images of a model", 1 << 31}
	ModelFiles       = Limit{"bytes in all the buffers and image files of a model", 1 << 33}
	PathBytes        = Limit{"bytes in a path", 4096}
	FileBytes        = Limit{"bytes in an input file", 1 << 31}
	MessageBytes     = Limit{"bytes in one delta or message", 1 << 28}
	RingBytes        = Limit{"bytes in a ring of shared frames", 1 << 33}
	HelloBytes       = Limit{"bytes in a hello", 1 << 16}
)

// Error reports a value past a limit.
type Error struct {
	Limit Limit
	Value int64
}

func (e *Error) Error() string {
	return fmt.Sprintf("%d is past the limit of %d for %s", e.Value, e.Limit.Max, e.Limit.Name)
}

// Check returns an *Error if n is past the limit.
func (l Limit) Check(n int) error {
	if int64(n) > l.Max {
		return &Error{l, int64(n)}
	}
	return nil
}

// Image checks that a size in pixels is positive and within the limits.
func Image(width, height int) error {
	if width < 1 || height < 1 {
		return fmt.Errorf("the size %dx%d is not positive", width, height)
	}
	if err := ImageSide.Check(max(width, height)); err != nil {
		return err
	}
	return ImagePixels.Check(width * height)
}

// SceneMemory bounds all of a scene's content where the address space is capped,
// since Go cannot recover from an allocation that fails. The rest of the cap is
// for the device's copy, for what a delta replaces, and for the 2 GiB or so that
// Go and a driver reserve.
var SceneMemory = Limit{"bytes in a scene, an eighth of the cap on the address space (ulimit -v)", platform.MemoryCap() / 8}
