package gltf

import (
	"cmp"

	"rendercap/internal/codec/imagefile"
	"rendercap/scene"
)

// The values of a sampler's properties, with 0 for an absent one. A default is
// left empty, so that equal samplers compare equal.
var (
	magFilters = map[natural]scene.Filter{0: "", 9728: scene.FilterNearest, 9729: ""}
	minFilters = map[natural]struct{ min, mip scene.Filter }{
		0:    {},
		9728: {scene.FilterNearest, scene.FilterNone},
		9729: {"", scene.FilterNone},
		9984: {scene.FilterNearest, scene.FilterNearest},
		9985: {"", scene.FilterNearest},
		9986: {scene.FilterNearest, ""},
		9987: {},
	}
	wraps = map[natural]scene.Wrap{0: "", 10497: "", 33071: scene.WrapClamp, 33648: scene.WrapMirror}
)

// texture returns a map, or nil if there is none to use.
func (l *loader) texture(info *textureInfo, from pointer) (use *scene.Map, err error) {
	if info == nil {
		return nil, nil
	}
	t, at, err := follow(l.doc.Textures, "textures", info.Index, from.key("index"))
	if err != nil {
		return nil, err
	}
	source, sourceAt := t.Source, at.key("source")
	if webp := t.Extensions.WebP.Source; webp != nil {
		source, sourceAt = webp, at.key("extensions/EXT_texture_webp/source")
	}
	if basis := t.Extensions.Basis.Source; basis != nil {
		source, sourceAt = basis, at.key("extensions/KHR_texture_basisu/source")
	}
	transform := info.Extensions.Transform
	set := or(transform.TexCoord, info.TexCoord)
	switch {
	case source == nil:
		l.flaw(from, "texture %d has no source, and is ignored", *info.Index)
		return nil, nil
	case set > 1:
		l.warn(from, "the texture is ignored: it needs TEXCOORD_%d, and only sets 0 and 1 are supported", set)
		return nil, nil
	}
	use = &scene.Map{UV: int(set), Scale: transform.Scale, Rotation: transform.Rotation, Offset: transform.Offset}
	if t.Sampler != nil {
		if use.Sampler, err = l.sampler(t.Sampler, at.key("sampler")); err != nil {
			return nil, err
		}
	}
	use.Texture, err = l.image(source, sourceAt)
	return use, err
}

func (l *loader) sampler(index *natural, from pointer) (scene.Sampler, error) {
	s, at, err := follow(l.doc.Samplers, "samplers", index, from)
	if err != nil {
		return scene.Sampler{}, err
	}
	if f, ok := minFilters[s.MagFilter]; ok && s.MagFilter > 9729 {
		l.flaw(at.key("magFilter"), "%d is a filter for minifying; its mipmap part is ignored", s.MagFilter)
		if s.MagFilter = 9729; f.min == scene.FilterNearest {
			s.MagFilter = 9728
		}
	}
	for _, wrap := range []*natural{&s.WrapS, &s.WrapT} {
		if *wrap == 10496 {
			l.flaw(at, "OpenGL's CLAMP is taken as CLAMP_TO_EDGE")
			*wrap = 33071
		}
	}
	shrink := minFilters[s.MinFilter]
	out := scene.Sampler{Mag: magFilters[s.MagFilter], Min: shrink.min, Mip: shrink.mip, WrapU: wraps[s.WrapS], WrapV: wraps[s.WrapT]}
	return out, cmp.Or(
		known(magFilters, s.MagFilter, at.key("magFilter")), known(minFilters, s.MinFilter, at.key("minFilter")),
		known(wraps, s.WrapS, at.key("wrapS")), known(wraps, s.WrapT, at.key("wrapT")))
}

func known[T any](values map[natural]T, v natural, at pointer) error {
	if _, ok := values[v]; !ok {
		return at.errorf("%d is not a value that glTF defines here", v)
	}
	return nil
}

// imageSource is where an image's bytes are. Exporters often list one file as
// an image for each material that uses it.
type imageSource struct {
	uri  string
	view natural // -1 if there is none
}

// image queues the decoding of an image, and returns its offset from
// Placement.FirstAsset.
func (l *loader) image(index *natural, from pointer) (scene.AssetID, error) {
	img, at, err := follow(l.doc.Images, "images", index, from)
	if err != nil {
		return 0, err
	}
	return l.images.Get(*index, func() (scene.AssetID, error) {
		source := imageSource{img.URI, or(img.BufferView, -1)}
		return l.sources.Get(source, func() (scene.AssetID, error) { return l.addImage(source, at) })
	})
}

func (l *loader) addImage(s imageSource, at pointer) (id scene.AssetID, err error) {
	var data []byte
	switch {
	case (s.uri == "") == (s.view < 0):
		err = at.errorf("an image needs either a uri or a bufferView")
	case s.uri == "":
		data, _, err = l.view(&s.view, at.key("bufferView"))
	default:
		at = at.key("uri")
		data, err = l.fetch(s.uri, at)
	}
	if err != nil {
		return 0, err
	}
	width, height, err := imagefile.Size(data)
	if err != nil {
		return 0, s.blame(err, at)
	}
	// The model keeps this variable alone, and not the file's bytes.
	var texture *scene.Texture
	l.decodes = append(l.decodes, func() error {
		m, err := imagefile.Decode(data)
		if err != nil {
			return s.blame(err, at)
		}
		texture = &scene.Texture{Width: m.Width, Height: m.Height, Pixels: m.Pixels, Mips: m.Mips}
		texture.Digest()
		return nil
	})
	return l.model.addAsset(func(id scene.AssetID, _ Placement) scene.Op {
		return &scene.SetTexture{Asset: id, Texture: texture}
	}), l.pixels.add(width*height+imagefile.MipPixels(data), at)
}

// blame places a fault in the image's bytes, and names their file if they have one.
func (s imageSource) blame(err error, at pointer) error {
	if s.uri != "" && !isDataURI(s.uri) {
		return at.errorf("%q: %w", s.uri, err)
	}
	return at.wrap(err)
}
