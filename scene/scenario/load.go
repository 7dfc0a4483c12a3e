package scenario

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"rendercap/internal/codec/imagefile"
	"rendercap/scene"
	"rendercap/scene/envmap"
	"rendercap/scene/font"
	"rendercap/scene/gltf"
	"rendercap/scene/internal/memo"
	"rendercap/scene/tilefile"
)

// loaded is the content that the current delta has named. A short op can stand
// for much of it, so each piece is made once, and only if the scene has room.
type loaded struct {
	shapes     memo.Map[string, *scene.Mesh]
	images     memo.Map[string, *scene.Texture]
	panoramas  memo.Map[string, *scene.EnvironmentMap]
	tileScenes memo.Map[string, *scene.TileScene]
	fonts      memo.Map[typeface, *scene.GlyphBank]
	models     memo.Map[[2]string, *gltf.Model]
	stored     memo.Map[string, map[string]scene.Asset]

	budget  scene.Budget
	refusal error // the first from budget, after which nothing is loaded
}

// typeface says what to draw into a bank.
type typeface struct {
	builtIn     bool
	file, runes string
	size        float64
}

// admit sets room aside for content that is about to be made.
func (l *loaded) admit(w scene.Weight) error { return l.note(l.budget.Take(w)) }

// note keeps err, which is from the budget, as the delta's refusal.
func (l *loaded) note(err error) error {
	l.refusal = cmp.Or(l.refusal, err)
	return l.refusal
}

func (d *Decoder) loadShape(name string) (*scene.Mesh, error) {
	return d.loaded.shapes.Get(name, func() (*scene.Mesh, error) { return scene.Shape(name) })
}

// loadImage loads a texture or the image of a glyph bank, as weigh tells.
func (d *Decoder) loadImage(rel string, weigh func(width, height int) scene.Weight) (*scene.Texture, error) {
	return d.loaded.images.Get(rel, func() (*scene.Texture, error) {
		return load(d, rel, admitted(d, imagefile.Size, weigh, d.decodeTexture))
	})
}

// decodeTexture decodes an image whose first level has been admitted.
func (d *Decoder) decodeTexture(data []byte) (*scene.Texture, error) {
	if err := d.loaded.admit(scene.Weight{Pixels: imagefile.MipPixels(data)}); err != nil {
		return nil, err
	}
	m, err := imagefile.Decode(data)
	if err != nil {
		return nil, err
	}
	return &scene.Texture{Width: m.Width, Height: m.Height, Pixels: m.Pixels, Mips: m.Mips}, nil
}

func textureWeight(width, height int) scene.Weight { return scene.Weight{Pixels: width * height} }
func bankWeight(width, height int) scene.Weight    { return scene.Weight{GlyphPixels: width * height} }

func (d *Decoder) loadPanorama(rel string) (*scene.EnvironmentMap, error) {
	return d.loaded.panoramas.Get(rel, func() (*scene.EnvironmentMap, error) {
		return load(d, rel, admitted(d, envmap.Size, scene.EnvironmentWeight, envmap.Decode))
	})
}

func (d *Decoder) loadTileScene(rel string) (*scene.TileScene, error) {
	return d.loaded.tileScenes.Get(rel, func() (*scene.TileScene, error) {
		tiles, err := load(d, rel, tilefile.Decode) // no larger than its file
		if err != nil {
			return nil, err
		}
		var w scene.Weight
		for i := range tiles.Layers {
			w.Cells += len(tiles.Layers[i].Tiles)
		}
		return tiles, d.loaded.admit(w)
	})
}

func (d *Decoder) loadFont(face typeface) (*scene.GlyphBank, error) {
	draw := admitted(d, func(ttf []byte) (int, int, error) { return font.Size(ttf, face.size, face.runes) }, bankWeight,
		func(ttf []byte) (*scene.GlyphBank, error) {
			if err := d.loaded.admit(scene.Weight{Bytes: len(ttf)}); err != nil { // the bank keeps the file
				return nil, err
			}
			return font.Bank(ttf, face.size, face.runes)
		})
	return d.loaded.fonts.Get(face, func() (*scene.GlyphBank, error) {
		if face.builtIn {
			return draw(nil)
		}
		return load(d, face.file, draw)
	})
}

// admitted returns decode, which makes pixels, behind a check that there is room
// for as many as size finds.
func admitted[T any](d *Decoder, size func([]byte) (width, height int, err error), weigh func(width, height int) scene.Weight,
	decode func([]byte) (*T, error),
) func([]byte) (*T, error) {
	return func(data []byte) (*T, error) {
		width, height, err := size(data)
		if err == nil {
			err = d.loaded.admit(weigh(width, height))
		}
		if err != nil {
			return nil, err
		}
		return decode(data)
	}
}

// load reads the file rel and decodes it. An error names the file.
func load[T any](d *Decoder, rel string, decode func([]byte) (*T, error)) (*T, error) {
	data, err := d.read(rel)
	if err != nil {
		return nil, err
	}
	v, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rel, err)
	}
	if asset, ok := any(v).(scene.Asset); ok {
		scene.SetOrigin(asset, d.dir.Entry(rel).ImageOrigin(data))
	}
	return v, nil
}

func (d *Decoder) read(rel string) ([]byte, error) {
	if d.loaded.refusal != nil {
		return nil, d.loaded.refusal
	}
	if d.options.Files != nil {
		return fs.ReadFile(d.options.Files, path.Join(d.options.Dir, strings.ReplaceAll(rel, `\`, "/")))
	}
	return d.dir.Read(rel)
}
