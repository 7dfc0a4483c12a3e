package scenario

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"rendercap/internal/assetfs"
	"rendercap/internal/limit"
	"rendercap/internal/memo"
	"rendercap/scene"
	"rendercap/scene/envmap"
	"rendercap/scene/font"
	"rendercap/scene/gltf"
	"rendercap/scene/tilefile"
)

// loaded is the content that the current delta has named. A short op can stand
// for much of it, so each piece is made once, and the whole is bounded.
type loaded struct {
	shapes     memo.Map[string, *scene.Mesh]
	images     memo.Map[string, *scene.Texture]
	panoramas  memo.Map[string, *scene.EnvironmentMap]
	tileScenes memo.Map[string, *scene.TileScene]
	fonts      memo.Map[typeface, *scene.GlyphBank]
	models     memo.Map[string, *gltf.Model]

	pixels, cells, objects int
}

// typeface says what to draw into a bank.
type typeface struct {
	builtIn     bool
	file, runes string
	size        float64
}

func (l *loaded) addPixels(n int) error {
	l.pixels += n
	return limit.DeltaPixels.Check(l.pixels)
}

func (d *Decoder) loadShape(name string) (*scene.Mesh, error) {
	return d.loaded.shapes.Get(name, func() (*scene.Mesh, error) { return scene.Shape(name) })
}

func (d *Decoder) loadImage(rel string) (*scene.Texture, error) {
	return d.loaded.images.Get(rel, func() (*scene.Texture, error) {
		image, err := load(d, rel, assetfs.DecodeImage)
		if err != nil {
			return nil, err
		}
		return image, d.loaded.addPixels(image.Width * image.Height)
	})
}

func (d *Decoder) loadPanorama(rel string) (*scene.EnvironmentMap, error) {
	return d.loaded.panoramas.Get(rel, func() (*scene.EnvironmentMap, error) {
		image, err := load(d, rel, envmap.Decode)
		if err != nil {
			return nil, err
		}
		return image, d.loaded.addPixels(image.Width * image.Height)
	})
}

func (d *Decoder) loadTileScene(rel string) (*scene.TileScene, error) {
	return d.loaded.tileScenes.Get(rel, func() (*scene.TileScene, error) {
		tiles, err := load(d, rel, tilefile.Decode)
		if err != nil {
			return nil, err
		}
		for i := range tiles.Layers {
			d.loaded.cells += len(tiles.Layers[i].Tiles)
		}
		return tiles, limit.DeltaCells.Check(d.loaded.cells)
	})
}

func (d *Decoder) loadFont(face typeface) (*scene.GlyphBank, error) {
	draw := func(ttf []byte) (*scene.GlyphBank, error) {
		bank, err := font.Bank(ttf, face.size, face.runes)
		if err != nil {
			return nil, err
		}
		return bank, d.loaded.addPixels(bank.Width * bank.Height)
	}
	return d.loaded.fonts.Get(face, func() (*scene.GlyphBank, error) {
		if face.builtIn {
			return draw(nil)
		}
		return load(d, face.file, draw)
	})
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
	return v, nil
}

func (d *Decoder) read(rel string) ([]byte, error) {
	if d.options.Files != nil {
		return fs.ReadFile(d.options.Files, path.Join(d.options.Dir, strings.ReplaceAll(rel, `\`, "/")))
	}
	return d.dir.Read(rel)
}
