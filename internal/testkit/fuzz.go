package testkit

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"testing"
)

var (
	jsonAtom = regexp.MustCompile(`"[^"\\]*"|-?\d[\d.eE+-]*|true|false|null`)
	oddAtoms = bytes.Fields([]byte(`0 1 -1 2 3 7 0.5 255 65536 2147483647 -2147483648 4294967295 9223372036854775807
		1e-40 1e30 -3e38 1e308 null true false "" "../x" "existence" [] {} [0] [[]] [null]`))
)

// Mutate returns JSON text with a key or a value replaced for each four bytes of
// edits, by an extreme or by another from the text. The result mostly still
// parses, so a fuzzer that supplies the edits gets past the parser.
func Mutate(text, edits []byte) []byte {
	atoms := jsonAtom.FindAllIndex(text, -1)
	if len(atoms) == 0 {
		return text
	}
	changes := map[int][]byte{}
	for e := range slices.Chunk(edits[:len(edits)/4*4], 4) {
		at := (int(e[0])<<8 | int(e[1])) % len(atoms)
		if e[2] < 160 {
			changes[at] = oddAtoms[int(e[3])%len(oddAtoms)]
		} else {
			from := atoms[(int(e[2])<<8|int(e[3]))%len(atoms)]
			changes[at] = text[from[0]:from[1]]
		}
	}
	var out []byte
	end := 0
	for i, atom := range atoms {
		if change, ok := changes[i]; ok {
			out, end = append(append(out, text[end:atom[0]]...), change...), atom[1]
		}
	}
	return append(out, text[end:]...)
}

// Damage mutates a file, and writes splice over its bytes at an offset, until the test ends.
func Damage(t testing.TB, path string, edits []byte, offset int, splice string) {
	sound, err := os.ReadFile(path)
	Must(t, err)
	t.Cleanup(func() { Must(t, os.WriteFile(path, sound, 0o600)) })
	text := slices.Clone(Mutate(sound, edits))
	copy(text[offset%(len(text)+1):], splice)
	Must(t, os.WriteFile(path, text, 0o600))
}

// EveryOp holds the deltas of a short scenario that names no file, and has each
// kind of op that needs none.
const EveryOp = `{"frame":0,"ops":[
{"op":"camera","eye":[0,0,5],"fov":45,"near":0.1,"far":100},{"op":"environment","intensity":1,"width":2,"height":1,"pixels":[1,1,1,0,0,0]},
{"op":"mesh","asset":1,"shape":"quad"},{"op":"texture","asset":3,"width":1,"height":1,"pixels":"/////w=="},
{"op":"mesh","asset":2,"topology":"points","positions":[[0,0,0]],"indices":[0],"targets":[{"positions":[[1,0,0]]}],
 "influences":[{"joints":[[0,0,0,0]],"weights":[[1,0,0,0]]}]},
{"op":"material","asset":4,"color":[1,0,0],"alpha":"blend","color_map":{"texture":3,"uv":0}},{"op":"skin","asset":5,"joints":[1]},
{"op":"clip","asset":6,"name":"a","channels":[{"object":1,"path":"scale","times":[0,1],"values":[1,1,1,2,2,2]},
 {"object":2,"path":"weights","interpolation":"step","times":[0],"values":[1]}]},
{"op":"spawn","id":1,"mesh":1,"material":4,"owns":[4,6]},{"op":"spawn","id":2,"parent":1,"mesh":2,"skin":5,"weights":[0.5]},
{"op":"light","id":3,"type":"spot","range":2},{"op":"fx_create","id":7,"rate":60,"lifetime":1,"max_particles":8},{"op":"play","id":1,"clip":"a","speed":1}]}
{"frame":1,"base":1,"ops":[
{"op":"glyph_bank","asset":8,"slot":1,"tile":[1,1],"width":1,"height":1,"pixels":"/////w==","runes":[97]},{"op":"glyph_move","asset":8,"slot":2},
{"op":"tile_scene","asset":9,"layers":[{"glyphs":8,"columns":2,"tiles":[0,-1],"flips":[1,0],"zoom":2},{"glyphs":8,"columns":3,"text":"a","wrap":true}]},
{"op":"bind_scene","asset":9},{"op":"layer","asset":9,"layer":1,"text":"aa","scroll":[1,0]},{"op":"tiles","asset":9,"layer":0,"at":[1,0],"columns":1,"tiles":[0]},
{"op":"update","id":3,"position":[1,0,0]},{"op":"fx_update","id":7,"size":2},{"op":"fx_emit","id":7,"count":3},{"op":"clock","time":2,"rate":1}]}
{"frame":1,"expect":"any","ops":[{"op":"update","id":2,"parent":3,"skin":null},{"op":"clear"},{"op":"remove","id":1}]}
{"frame":2,"ops":[{"op":"fx_stop","id":7},{"op":"stop_clip","asset":6},{"op":"output","size":[3,2],"aa":"none"},{"op":"cut"},{"op":"unbind_scene"},
{"op":"ignored","extension":"EXAMPLE_glow","digest":"00"},{"op":"restore_binding","asset":9},{"op":"unbind_scene"},{"op":"glyph_evict","asset":8},{"op":"remove","id":1},{"op":"release","asset":5}]}
`
