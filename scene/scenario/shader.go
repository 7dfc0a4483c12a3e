package scenario

import (
	"errors"

	"rendercap/scene"
	"rendercap/scene/shader"
)

type wireShader struct {
	Asset  scene.AssetID `json:"asset"`
	File   *string       `json:"file,omitzero" doc:"A GLSL file."`
	Source *string       `json:"source,omitzero" doc:"The GLSL itself, in place of a file."`
	Name   string        `json:"name,omitzero" doc:"What messages call a source."`
	Params []float32     `json:"params,omitzero" doc:"What rc_param gives a post or resolve shader."`
}

func shaderForm(stage scene.Stage, doc string) opKind {
	return form(string(stage), doc, func(d *Decoder, w *wireShader) (_ scene.Op, err error) {
		op := &scene.SetShader{Asset: w.Asset}
		switch {
		case d.options.NoShaders:
			return nil, errors.New("shaders are not allowed here; serve takes them with --allow-shaders")
		case (w.File == nil) == (w.Source == nil):
			return nil, errors.New("give file or source, but not both")
		case w.File != nil:
			op.Shader, err = shader.Load(stage, *w.File, d.read)
			err = at("/file", err)
		default:
			op.Shader, err = shader.Compile(stage, w.Name, *w.Source, d.read)
			err = at("/source", err)
		}
		if err != nil {
			return nil, err
		}
		op.Params = w.Params
		return op, nil
	}, "asset")
}
