package vulkan

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/debug"
	rt "rendercap/renderer/rendertest"
	"rendercap/scene"
)

func TestStoredMipsReplaceGeneratedOnes(t *testing.T) {
	flat := func(side int, color ...byte) []byte { return bytes.Repeat(color, side*side) }
	for name, engine := range map[string]adapter.Engine{"vulkan": New(), "debug": debug.New(debug.Options{})} {
		o := rt.Options(16, 16, adapter.Color)
		if name == "debug" {
			o.Validation = adapter.ValidationOff
		}
		r := rt.New(t, engine, o)
		m := rt.Unlit(2, white, scene.AlphaOpaque)
		m.ColorMap = &scene.Map{Texture: 3, Scale: &mgl32.Vec2{64, 64}} // only the last level shows
		red, green, blue := flat(4, 255, 0, 0, 255), flat(2, 0, 255, 0, 255), flat(1, 0, 0, 255, 255)
		texture := func(mips ...[]byte) scene.Op {
			return &scene.SetTexture{Asset: 3, Texture: &scene.Texture{Width: 4, Height: 4, Pixels: red, Mips: mips}}
		}
		r.Do(rt.Shape(t, 1, "quad"), texture(), m, rt.Spawn(1, 1, 2, origin, 4))
		for channel, op := range []scene.Op{texture(), texture(green), texture(green, blue)} {
			if c := r.Shoot(op).Color(8, 8); c[channel] < 200 || c[(channel+1)%3] > 100 || c[(channel+2)%3] > 100 {
				t.Errorf("%s with %d stored levels: colour %v", name, channel, c)
			}
		}
	}
}
