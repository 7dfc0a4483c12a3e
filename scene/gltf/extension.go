package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

const quantization = "KHR_mesh_quantization"

var supportedExtensions = append(materialExtensions(),
	"EXT_mesh_gpu_instancing", "EXT_texture_webp", "KHR_lights_punctual", "KHR_materials_emissive_strength",
	"KHR_materials_unlit", quantization, "KHR_texture_transform",
)

func (h *header) declares(extension string) bool {
	return slices.Contains(h.ExtensionsUsed, extension) || slices.Contains(h.ExtensionsRequired, extension)
}

type documentExtensions struct {
	Punctual struct {
		Lights []light `json:"lights"`
	} `json:"KHR_lights_punctual"`
}

type nodeExtensions struct {
	Punctual *struct {
		Light *natural `json:"light"`
	} `json:"KHR_lights_punctual"`
	Instancing struct {
		Attributes map[string]natural `json:"attributes"`
	} `json:"EXT_mesh_gpu_instancing"`
}

type textureExtensions struct {
	WebP struct {
		Source *natural `json:"source"`
	} `json:"EXT_texture_webp"`
}

type textureInfoExtensions struct {
	Transform struct {
		Offset   mgl32.Vec2  `json:"offset"`
		Rotation float32     `json:"rotation"` // radians
		Scale    *mgl32.Vec2 `json:"scale"`
		TexCoord *natural    `json:"texCoord"`
	} `json:"KHR_texture_transform"`
}
