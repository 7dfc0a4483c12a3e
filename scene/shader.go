package scene

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"rendercap/internal/floats"
	"rendercap/shaders"
)

// Stage is the place of a user's shader in a frame, and the name of the op that stores it.
type Stage string

// The stages. docs/shaders.md describes the interface of each.
const (
	// StageMaterial runs for the materials that name it.
	StageMaterial Stage = "shader"
	// StagePost runs on every frame while it is in the scene, in the order of asset ids.
	StagePost Stage = "post"
	// StageResolve takes the place of TAA's blend. Of several, that with the highest id does.
	StageResolve Stage = "resolve"
)

// Shader is a user's GLSL. Package shader makes one.
type Shader struct {
	Stage Stage `json:"-"`
	// Name is that of its file, for messages. It is not in the digest.
	Name string `json:"name,omitzero"`
	// Source has its includes written out, and no comments.
	Source string `json:"source,omitzero"`
	// Params are what rc_param gives a post or resolve shader.
	Params []float32 `json:"params,omitzero"`

	// Vertex and Fragment are SPIR-V. Vertex is nil unless the shader moves vertices.
	Vertex, Fragment []byte `json:"-"`
	// Fault says why it did not compile, and rejects its delta.
	Fault error `json:"-"`

	sealed sealed
}

// Mentions reports whether the source has a name, such as "rc_time".
func (s *Shader) Mentions(name string) bool { return strings.Contains(s.Source, name) }

// SetShader adds or replaces a shader.
type SetShader struct {
	Asset AssetID `json:"asset"`
	*Shader
}

// Kind returns "shader", "post" or "resolve".
func (op *SetShader) Kind() string {
	if op.Shader == nil {
		return string(StageMaterial)
	}
	return string(cmp.Or(op.Stage, StageMaterial))
}

func (op *SetShader) apply(s *Scene) error { return setAsset(s, op.Asset, op.Shader) }

func (s *Shader) noun() string {
	if s == nil || s.Stage == StageMaterial {
		return "shader"
	}
	return string(s.Stage) + " shader"
}

func (s *Shader) op(id AssetID) Op  { return &SetShader{id, s} }
func (s *Shader) trust(digest Hash) { s.sealed.trust(digest) }

// Digest returns the SHA-256 of the stage, the source and the parameters.
func (s *Shader) Digest() Hash { return s.sealed.sum(s.seal()) }

func (s *Shader) seal() error {
	return s.sealed.do(func() error {
		switch {
		case s.Fault != nil:
			return s.Fault
		case s.Fragment == nil:
			return errors.New("the shader has not been compiled")
		case s.Stage == StageMaterial && s.Params != nil:
			return errors.New("params belong to each material that uses the shader")
		}
		return cmp.Or(checkName(s.Name), checkParams(s.Params))
	}, func(d *digester) {
		hashSlice(d, []byte(s.Stage))
		hashSlice(d, []byte(s.Source))
		hashSlice(d, s.Params)
	})
}

func checkParams(params []float32) error {
	if len(params) > shaders.MaxParams || !floats.Finite(params) {
		return fmt.Errorf("params must be at most %d finite numbers", shaders.MaxParams)
	}
	return nil
}

// Shaders yields the scene's shaders, in no set order.
func (s *Scene) Shaders() iter.Seq2[AssetID, *Shader] {
	return func(yield func(AssetID, *Shader) bool) {
		for id, a := range s.assets {
			if shader, ok := a.(*Shader); ok && !yield(id, shader) {
				return
			}
		}
	}
}

// checkShader refuses a material whose shader is not there, or is for another stage.
func (s *Scene) checkShader(m *Material) error {
	if m.Shader == nil {
		return nil
	}
	shader, err := findAsset[*Shader](s, *m.Shader)
	if err == nil && shader.Stage != StageMaterial {
		return reject(CodeAssetKind, "asset %d is a %s, not a material's", *m.Shader, shader.noun())
	}
	return err
}
