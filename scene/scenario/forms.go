package scenario

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
	"rendercap/scene/font"
)

// The ops that can name their content instead of holding it.
type (
	wireMesh struct {
		scene.SetMesh
		Shape *string `json:"shape,omitzero" schema:"enum=quad|plane|cube|sphere|cylinder|torus" doc:"A centred shape that fits the unit cube, in place of vertex data."`
	}
	wireTexture struct {
		scene.SetTexture
		Image *string `json:"image,omitzero" doc:"A PNG, JPEG, WebP or KTX2 file, in place of width, height and pixels."`
	}
	wireGlyphBank struct {
		scene.SetGlyphBank
		Image *string `json:"image,omitzero" doc:"A PNG, JPEG, WebP or KTX2 file, in place of width, height and pixels."`
	}
	wireTileScene struct {
		scene.SetTileScene
		File *string `json:"file,omitzero" doc:"A .tiles file, in place of layers."`
	}
	wireEnvironment struct {
		scene.SetEnvironment
		File *string `json:"file,omitzero" doc:"An equirectangular Radiance .hdr or EXR file, in place of width, height and pixels."`
	}
	wireFont struct {
		Asset scene.AssetID `json:"asset"`
		Slot  *int          `json:"slot,omitzero"`
		File  *string       `json:"file,omitzero" doc:"A TTF or OTF file. The default is Go Mono."`
		Size  float64       `json:"size" doc:"Pixels to the em."`
		Runes string        `json:"runes,omitzero" doc:"The only characters that text may show, in the order of their tiles. By default it may show all that the font has."`
	}
)

func (d *Decoder) mesh(w *wireMesh) (_ scene.Op, err error) {
	d.loaded.budget.Free(&w.SetMesh)
	switch {
	case w.Shape == nil:
		w.Mesh = cmp.Or(w.Mesh, new(scene.Mesh))
	case w.Mesh != nil:
		err = errors.New("a shape cannot go with vertex data")
	default:
		w.Mesh, err = d.loadShape(*w.Shape)
	}
	return &w.SetMesh, at("/shape", err)
}

var errImageAndPixels = errors.New("an image cannot go with width, height or pixels")

func (d *Decoder) texture(w *wireTexture) (_ scene.Op, err error) {
	d.loaded.budget.Free(&w.SetTexture)
	switch {
	case w.Image == nil:
		w.Texture = cmp.Or(w.Texture, new(scene.Texture))
	case w.Texture != nil:
		err = errImageAndPixels
	default:
		w.Texture, err = d.loadImage(*w.Image, textureWeight)
	}
	return &w.SetTexture, at("/image", err)
}

func (d *Decoder) glyphBank(w *wireGlyphBank) (scene.Op, error) {
	d.loaded.budget.Free(&w.SetGlyphBank)
	// The bank exists: "tile" is required, and is one of its keys.
	bank := w.GlyphBank
	if _, err := font.NewTypesetter(bank); err != nil {
		return nil, at("/font", err)
	}
	if w.Image == nil {
		return &w.SetGlyphBank, nil
	}
	if bank.Width != 0 || bank.Height != 0 || bank.Pixels != nil {
		return nil, at("/image", errImageAndPixels)
	}
	image, err := d.loadImage(*w.Image, bankWeight)
	if err != nil {
		return nil, at("/image", err)
	}
	bank.Width, bank.Height, bank.Pixels = image.Width, image.Height, image.Pixels
	return &w.SetGlyphBank, nil
}

func (d *Decoder) tileScene(w *wireTileScene) (_ scene.Op, err error) {
	d.loaded.budget.Free(&w.SetTileScene)
	switch {
	case w.File == nil:
		w.TileScene = cmp.Or(w.TileScene, new(scene.TileScene))
	case w.TileScene != nil:
		err = errors.New("a file cannot go with layers")
	default:
		w.TileScene, err = d.loadTileScene(*w.File)
	}
	return &w.SetTileScene, at("/file", err)
}

func (d *Decoder) environment(w *wireEnvironment) (_ scene.Op, err error) {
	d.loaded.budget.Free(&w.SetEnvironment)
	switch {
	case w.File == nil:
	case w.EnvironmentMap != nil || w.Studio:
		err = errors.New("a file cannot go with studio, width, height or pixels")
	default:
		w.EnvironmentMap, err = d.loadPanorama(*w.File)
	}
	return &w.SetEnvironment, at("/file", err)
}

func (d *Decoder) font(w *wireFont) (_ scene.Op, err error) {
	op := &scene.SetGlyphBank{Asset: w.Asset, Slot: w.Slot}
	d.loaded.budget.Free(op)
	if w.File == nil {
		op.GlyphBank, err = d.loadFont(typeface{builtIn: true, size: w.Size, runes: w.Runes})
		return op, at("", err)
	}
	op.GlyphBank, err = d.loadFont(typeface{file: *w.File, size: w.Size, runes: w.Runes})
	return op, at("/file", err)
}

type wirePlay struct {
	scene.Play
	Clip clipName `json:"clip,omitzero" doc:"A name or an index among the object's clips. The default is the first."`
}

// clipName is a name, or an index written as a number or as a string.
type clipName string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *clipName) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '0' {
		return json.UnmarshalDecode(dec, (*string)(c))
	}
	var index uint32
	err := json.UnmarshalDecode(dec, &index)
	*c = clipName(strconv.FormatUint(uint64(index), 10))
	return err
}

func (*Decoder) play(w *wirePlay) (scene.Op, error) {
	w.Play.Clip = string(w.Clip)
	return &w.Play, nil
}
