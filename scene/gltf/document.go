package gltf

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// natural is an index, a count or an enumeration value. It is below 2^32, so
// sums and products with a stride cannot overflow an int.
type natural int

// UnmarshalJSONFrom also takes 1.0 and 1e3, as the specification asks.
func (n *natural) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v > math.MaxUint32 || v != math.Trunc(v) {
		return errors.New("want a whole number from 0 to 4294967295")
	}
	*n = natural(v)
	return nil
}

// finiteFloats refuses null in a vector, which would be read as 0. Exporters in
// JavaScript write it for NaN.
var finiteFloats = json.WithUnmarshalers(json.UnmarshalFunc(func(text []byte, f *float32) error {
	v, err := strconv.ParseFloat(string(text), 32)
	if err != nil {
		return errors.New("want a number that fits a 32-bit float")
	}
	*f = float32(v)
	return nil
}))

// or returns an optional property, or its default.
func or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// header is the part of a document that says whether the rest can be read.
type header struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion"`
	} `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed"`
	ExtensionsRequired []string `json:"extensionsRequired"`
}

// document is the JSON of a file, unchecked. A required index is a pointer, so
// that its absence is not read as 0.
type document struct {
	header
	Scene  *natural `json:"scene"`
	Scenes []struct {
		Nodes []natural `json:"nodes"`
	} `json:"scenes"`
	Nodes   []node   `json:"nodes"`
	Cameras []camera `json:"cameras"`
	Meshes  []struct {
		Primitives []primitive `json:"primitives"`
		Weights    []float32   `json:"weights"`
	} `json:"meshes"`
	Materials []jsontext.Value `json:"materials"`
	Textures  []struct {
		Source     *natural          `json:"source"`
		Sampler    *natural          `json:"sampler"`
		Extensions textureExtensions `json:"extensions"`
	} `json:"textures"`
	Samplers []sampler `json:"samplers"`
	Images   []struct {
		URI        string   `json:"uri"`
		BufferView *natural `json:"bufferView"`
	} `json:"images"`
	Accessors   []accessor   `json:"accessors"`
	BufferViews []bufferView `json:"bufferViews"`
	Buffers     []struct {
		URI        string  `json:"uri"`
		ByteLength natural `json:"byteLength"`
	} `json:"buffers"`
	Animations []animation        `json:"animations"`
	Skins      []skin             `json:"skins"`
	Extensions documentExtensions `json:"extensions"`
}

type node struct {
	Name        string         `json:"name"`
	Children    []natural      `json:"children"`
	Mesh        *natural       `json:"mesh"`
	Camera      *natural       `json:"camera"`
	Matrix      *mgl32.Mat4    `json:"matrix"`
	Translation *mgl32.Vec3    `json:"translation"`
	Rotation    *mgl32.Vec4    `json:"rotation"`
	Scale       *mgl32.Vec3    `json:"scale"`
	Skin        *natural       `json:"skin"`
	Weights     []float32      `json:"weights"`
	Extensions  nodeExtensions `json:"extensions"`
}

type camera struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	Perspective  *lens  `json:"perspective"`
	Orthographic *lens  `json:"orthographic"`
}

type lens struct {
	YFOV   float32  `json:"yfov"` // radians
	Aspect float32  `json:"aspectRatio"`
	XMag   float32  `json:"xmag"` // half the width, in metres
	YMag   float32  `json:"ymag"` // half the height, in metres
	ZNear  float32  `json:"znear"`
	ZFar   *float32 `json:"zfar"`
}

type primitive struct {
	Attributes map[string]natural   `json:"attributes"`
	Indices    *natural             `json:"indices"`
	Material   *natural             `json:"material"`
	Mode       *natural             `json:"mode"`
	Targets    []map[string]natural `json:"targets"`
	Extensions primitiveExtensions  `json:"extensions"`

	key string // see geometryKey
}

type textureInfo struct {
	Index      *natural              `json:"index"`
	TexCoord   natural               `json:"texCoord"`
	Extensions textureInfoExtensions `json:"extensions"`
}

type sampler struct {
	MagFilter natural `json:"magFilter"`
	MinFilter natural `json:"minFilter"`
	WrapS     natural `json:"wrapS"`
	WrapT     natural `json:"wrapT"`
}

// span is where the elements of an accessor, or of a sparse part, begin.
type span struct {
	BufferView *natural `json:"bufferView"`
	ByteOffset natural  `json:"byteOffset"`
}

type accessor struct {
	span
	ComponentType component `json:"componentType"`
	Normalized    bool      `json:"normalized"`
	Count         natural   `json:"count"`
	Type          string    `json:"type"`
	Sparse        *struct {
		Count   natural `json:"count"`
		Indices struct {
			span
			ComponentType component `json:"componentType"`
		} `json:"indices"`
		Values span `json:"values"`
	} `json:"sparse"`
	Min jsontext.Value `json:"min"`
	Max jsontext.Value `json:"max"`

	mended bool // whether shading has replaced a value

	decoded []byte // the elements, if they come from a Draco stream
}

// byteRange is a part of a buffer.
type byteRange struct {
	Buffer     *natural `json:"buffer"`
	ByteOffset natural  `json:"byteOffset"`
	ByteLength natural  `json:"byteLength"`
}

type bufferView struct {
	byteRange
	ByteStride natural        `json:"byteStride"`
	Extensions viewExtensions `json:"extensions"`
}

const quantization = "KHR_mesh_quantization"

var supportedExtensions = append(materialExtensions(), dracoExtension,
	"EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_emissive_strength",
	"KHR_materials_unlit", "KHR_node_visibility", quantization, "KHR_texture_basisu", "KHR_texture_transform",
	extMeshopt, khrMeshopt, pointerExtension, variantsExtension,
)

func (h *header) declares(extension string) bool {
	return slices.Contains(h.ExtensionsUsed, extension) || slices.Contains(h.ExtensionsRequired, extension)
}

type documentExtensions struct {
	Punctual struct {
		Lights []light `json:"lights"`
	} `json:"KHR_lights_punctual"`
	Variants struct {
		Variants []struct {
			Name string `json:"name"`
		} `json:"variants"`
	} `json:"KHR_materials_variants"`
}

type nodeExtensions struct {
	Punctual *struct {
		Light *natural `json:"light"`
	} `json:"KHR_lights_punctual"`
	Instancing struct {
		Attributes map[string]natural `json:"attributes"`
	} `json:"EXT_mesh_gpu_instancing"`
	Visibility struct {
		Visible *bool `json:"visible"`
	} `json:"KHR_node_visibility"`
}

type textureExtensions struct {
	WebP struct {
		Source *natural `json:"source"`
	} `json:"EXT_texture_webp"`
	Basis struct {
		Source *natural `json:"source"`
	} `json:"KHR_texture_basisu"`
}

type textureInfoExtensions struct {
	Transform struct {
		Offset   mgl32.Vec2  `json:"offset"`
		Rotation float32     `json:"rotation"` // radians
		Scale    *mgl32.Vec2 `json:"scale"`
		TexCoord *natural    `json:"texCoord"`
	} `json:"KHR_texture_transform"`
}
