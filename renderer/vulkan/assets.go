package vulkan

import (
	"fmt"

	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// assets holds the device's copy of the scene's assets.
type assets struct {
	meshes      map[scene.AssetID]*mesh
	geometry    map[scene.Hash]*mesh // the meshes, by content
	materials   map[scene.AssetID]*material
	textures    map[scene.AssetID]*texture
	released    []maskUse // during a commit
	banks       map[scene.AssetID]*bank
	programs    map[scene.AssetID]*program // of users' shaders
	glyphSlots  []scene.AssetID
	environment environment
	anisotropy  int // of the materials' samplers
	samplers    map[vk.SamplerInfo]vk.Sampler
	// blank and nothing fill the bindings that a pipeline's key leaves unread.
	blank   vk.Descriptor
	white   texture
	nothing *mesh
	// blankLayers is blank's image as an array.
	blankLayers vk.ImageView
}

func (e *Engine) startAssets() error {
	e.assets = assets{
		meshes: map[scene.AssetID]*mesh{}, materials: map[scene.AssetID]*material{},
		textures: map[scene.AssetID]*texture{}, samplers: map[vk.SamplerInfo]vk.Sampler{},
		programs: map[scene.AssetID]*program{}, banks: map[scene.AssetID]*bank{}, geometry: map[scene.Hash]*mesh{},
		white: texture{source: &scene.Texture{Width: 1, Height: 1, Pixels: []byte{255, 255, 255, 255}}},
	}
	var err error
	if e.blank, err = e.sampled(&e.white, reading{}, vk.SamplerInfo{}); err != nil {
		return err
	}
	white := e.white.readings[reading{}]
	if e.blankLayers, err = e.gpu.CreateImageView(white.handle, vk.ImageInfo{Format: white.Format, Layers: 1}, nil); err != nil {
		return err
	}
	e.nothing = &mesh{}
	if err := e.uploadDeformation(e.nothing, &scene.Mesh{}); err != nil {
		return err
	}
	e.materials[scene.NoAsset] = &material{source: scene.NewMaterial()}
	if err := e.bindMaterial(e.materials[scene.NoAsset]); err != nil {
		return err
	}
	return e.upload.flush()
}

func (e *Engine) commitAssets(changes []scene.AssetChange) error {
	var unbound []*material
	retextured := false
	for _, c := range changes {
		retextured = retextured || e.textures[c.ID] != nil && c.Asset != nil
		e.dropAsset(c.ID)
		switch a := c.Asset.(type) {
		case *scene.Mesh:
			if err := e.addMesh(c.ID, a); err != nil {
				return fmt.Errorf("mesh %d: %w", c.ID, err)
			}
		case *scene.Texture:
			e.textures[c.ID] = &texture{source: a}
		case *scene.GlyphBank:
			e.banks[c.ID] = &bank{source: a}
			if err := e.uploadBank(e.banks[c.ID]); err != nil {
				return fmt.Errorf("glyph bank %d: %w", c.ID, err)
			}
		case *scene.EnvironmentMap:
			if err := e.uploadEnvironment(a); err != nil {
				return fmt.Errorf("the environment map: %w", err)
			}
		case *scene.Shader:
			e.programs[c.ID] = programOf(a)
			e.untrusted.Store(true)
		case *scene.Material:
			e.materials[c.ID] = &material{source: a}
			unbound = append(unbound, e.materials[c.ID])
		}
	}
	if retextured {
		unbound = unbound[:0]
		for _, m := range e.materials {
			unbound = append(unbound, m)
		}
	}
	defer e.upload.mips.Release()
	defer e.sweepMasks()
	for _, m := range unbound {
		if err := e.bindMaterial(m); err != nil {
			return err
		}
	}
	return nil
}

// fitAssets readies the assets for a frame's output.
func (e *Engine) fitAssets(o *adapter.Output) error {
	if o.Anisotropy != e.anisotropy {
		e.anisotropy = o.Anisotropy
		defer e.sweepMasks()
		for _, m := range e.materials {
			if err := e.bindMaterial(m); err != nil {
				return err
			}
		}
	}
	if o.Skybox {
		return e.uploadSkybox()
	}
	return nil
}

func (e *Engine) dropAsset(id scene.AssetID) {
	if id == scene.EnvironmentAsset {
		e.retireEnvironment()
	}
	if e.programs[id] != nil {
		e.dropProgram(id)
	}
	if e.meshes[id] != nil {
		e.dropMesh(id)
	}
	if t := e.textures[id]; t != nil {
		e.retireTexture(t)
		delete(e.textures, id)
	}
	if b := e.banks[id]; b != nil {
		e.retireBank(b)
		delete(e.banks, id)
	}
	if m := e.materials[id]; m != nil {
		e.retireMaterial(m)
		delete(e.materials, id)
	}
}

func (e *Engine) stopAssets() {
	for _, m := range e.geometry {
		e.retireMesh(m)
	}
	for _, t := range e.textures {
		e.retireTexture(t)
	}
	for _, m := range e.materials {
		e.retireMaterial(m)
	}
	for _, b := range e.banks {
		e.retireBank(b)
	}
	for _, s := range e.samplers {
		e.gpu.Destroy(s)
	}
	if e.nothing != nil {
		e.retireMesh(e.nothing)
	}
	e.retireEnvironment()
	e.gpu.retire(func() { e.gpu.Destroy(e.blankLayers) })
	e.retireTexture(&e.white)
}
