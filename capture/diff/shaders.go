package diff

import (
	"slices"

	"rendercap/capture"
	"rendercap/capture/diff/internal/jsondiff"
	"rendercap/scene"
)

// passWords has the word of a finding about each kind of shader that runs over the whole frame.
var passWords = []string{"post_shader", "resolve_shader"}

// ran lists a record's shaders of one stage.
func ran(record jsondiff.Object, stage scene.Stage) []capture.Shader {
	return slices.DeleteFunc(jsondiff.As[[]capture.Shader](record["shaders"]), func(s capture.Shader) bool { return s.Stage != stage })
}

// comparePasses compares the post and resolve shaders that two frames ran. A material's are told with its objects.
func (e *evidence) comparePasses(a, b jsondiff.Object) {
	for i, stage := range []scene.Stage{scene.StagePost, scene.StageResolve} {
		if !slices.EqualFunc(ran(a, stage), ran(b, stage), func(x, y capture.Shader) bool { return x.SHA256 == y.SHA256 }) {
			e.find(LayerCommands, Different, passWords[i], "ran other %s shaders, or in another order", stage).everywhere = true
		}
	}
}

// remembers reports whether a post shader of either frame reads its last output.
func remembers(a, b jsondiff.Object) bool {
	return slices.ContainsFunc(slices.Concat(ran(a, scene.StagePost), ran(b, scene.StagePost)), func(s capture.Shader) bool { return s.Remembers })
}
