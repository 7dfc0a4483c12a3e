package difftest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"rendercap/scene"
)

// action is an op that the mutation test changes, drops and inserts. Each acts
// on things of its own, so that none hides or rejects another.
type action struct {
	// op has # where a value goes: the first of values, or if changed the second.
	// Without values, a number is drawn.
	op     string
	values []string
	// object is the one that shows the op; 0 if the op belongs to none.
	object scene.ObjectID
	// frame is when it applies; 0 leaves that to chance.
	frame int
}

const (
	stageFrames = 8
	redTexel    = `"/wAA/w=="`
	blueTexel   = `"AAD//w=="`
)

var actions = []action{
	{op: `"camera","eye":[#,0,5]`},
	{op: `"mesh","asset":11,"shape":#`, values: []string{`"torus"`, `"sphere"`}, object: 1},
	{op: `"texture","asset":12,"width":1,"height":1,"pixels":#`, values: []string{redTexel, blueTexel}, object: 2},
	{op: `"material","asset":14,"color":[#,0,0]`, object: 3},
	{op: `"skin","asset":15,"joints":[#]`, values: []string{"31", "32"}, object: 4},
	{op: `"release","asset":#`, values: []string{"17", "18"}},
	{op: `"spawn","id":5,"mesh":1,"position":[1,#,0]`, object: 5},
	{op: `"update","id":6,"scale":[#,1,1]`, object: 6},
	{op: `"update","id":33,"position":[#,0,0]`, object: 7},
	{op: `"update","id":34,"position":[0,#,0]`, object: 8},
	{op: `"remove","id":#`, values: []string{"9", "35"}, object: 9},
	{op: `"light","id":36,"type":"directional","intensity":#`},
	{op: `"model","id":37,"first_id":10,"position":[2,0,0],"file":#`, values: []string{`"red.gltf"`, `"green.gltf"`}, object: 10},
	{op: `"environment","intensity":#`},
	{op: `"clip","asset":20,"playback":{"start":0,"speed":1,"loop":true},"channels":[` +
		`{"object":11,"path":"scale","times":[0,1],"values":[#,1,1,1,1,1]}]`, object: 11},
	{op: `"play","asset":21,"start":-#`, object: 12},
	{op: `"stop_clip","asset":#`, values: []string{"22", "23"}, object: 13},
	{op: `"fx_create","id":14,"position":[-3,-2,0],"rate":200,"size":#`, object: 14},
	{op: `"fx_update","id":15,"size":#`, object: 15},
	{op: `"fx_emit","id":16,"count":#`, values: []string{"3", "9"}, object: 16},
	{op: `"fx_stop","id":#`, values: []string{"17", "38"}, object: 17},
	{op: `"glyph_bank","asset":101,"tile":[1,1],"width":1,"height":1,"pixels":#`, values: []string{redTexel, blueTexel}, object: 51},
	{op: `"font","asset":102,"runes":"@","size":#`, values: []string{"8", "9"}, object: 52},
	{op: `"glyph_move","asset":100,"slot":#`, values: []string{"8", "9"}},
	{op: `"glyph_evict","asset":#`, values: []string{"103", "104"}},
	{op: `"layer","asset":200,"layer":3,"opacity":#`, object: 53},
	{op: `"tiles","asset":200,"layer":0,"at":[#,0],"tiles":[-1]`, values: []string{"0", "1"}, object: 50},
	{op: `"cut"`},
	{op: `"shader","asset":300,"source":#`, values: []string{`"void surface(inout rc_Surface s) {}"`, `"void surface(inout rc_Surface s) { s.unlit = true; }"`}},
	{op: `"post","asset":301,"source":"vec4 post(ivec2 p) { return rc_color(p) * vec4(rc_param(0), 1, 1, 1); }","params":[#]`},
	{op: `"resolve","asset":302,"source":"vec4 resolve(ivec2 p) { return rc_color(p) * vec4(rc_param(0), 1, 1, 1); }","params":[#]`},
	{op: `"ignored","extension":"EXAMPLE_glow","digest":"#"`},
	{op: `"bind_scene","asset":#`, values: []string{"201", "202"}, object: 50, frame: 3},
	{op: `"restore_binding","asset":#`, values: []string{"203", "202"}, object: 50, frame: 4},
	{op: `"tile_scene","asset":203,"layers":[{"id":50,"glyphs":100,"columns":1,"tiles":[0],"zoom":8,"opacity":#}]`, object: 50, frame: 5},
	{op: `"unbind_scene"`, object: 50, frame: 6},
	{op: `"clear"`, object: 1, frame: 7},
	{op: `"clock","time":#`, values: []string{"0.35", "0.8"}, frame: 6},
	{op: `"output","aa":#`, values: []string{`"msaa"`, `"taa"`}, frame: 7},
}

func (a action) kind() string { return strings.Split(a.op, `"`)[1] }

// texts returns the op, and the op with its value changed.
func (a action) texts(rng *rand.Rand) (op, changed string) {
	values := a.values
	if values == nil {
		v := 0.2 + 0.3*rng.Float64()
		values = []string{fmt.Sprintf("%.3f", v), fmt.Sprintf("%.3f", v+0.1+0.3*rng.Float64())}
	}
	text := func(v string) string { return `{"op":` + strings.ReplaceAll(a.op, "#", v) + `}` }
	return text(values[0]), text(values[1])
}

// stage returns the ops of frame 0, which make all that the actions need.
func stage() []string {
	const white = `"width":1,"height":1,"pixels":"/////w=="`
	const skinned = `"positions":[[0,0,0],[0.7,0,0],[0,0.7,0]],` +
		`"influences":[{"joints":[[0,0,0,0],[0,0,0,0],[0,0,0,0]],"weights":[[1,0,0,0],[1,0,0,0],[1,0,0,0]]}]`
	var ops []string
	add := func(format string, args ...any) { ops = append(ops, `{"op":`+fmt.Sprintf(format, args...)+`}`) }
	add(`"mesh","asset":1,"shape":"quad"`)
	add(`"mesh","asset":2,%s`, skinned)
	add(`"mesh","asset":11,"shape":"quad"`)
	add(`"texture","asset":12,%s`, white)
	add(`"material","asset":13,"color_map":{"texture":12}`)
	for _, id := range []int{14, 17, 18} {
		add(`"material","asset":%d`, id)
	}
	for id := 30; id <= 35; id++ {
		add(`"spawn","id":%d,"position":[%d,-0.4,0]`, id, id-34)
	}
	add(`"skin","asset":15,"joints":[30]`)
	add(`"skin","asset":16,"joints":[34]`)
	keys := map[int]string{
		1: `"mesh":11,"scale":[2,1,1]`, 2: `"mesh":1,"material":13`, 3: `"mesh":1,"material":14`, 4: `"mesh":2,"skin":15`,
		6: `"mesh":1`, 7: `"mesh":1,"parent":33`, 8: `"mesh":2,"skin":16`, 9: `"mesh":1`, 11: `"mesh":1`, 12: `"mesh":1`, 13: `"mesh":1`,
	}
	for id := range 14 {
		if keys[id] != "" {
			add(`"spawn","id":%d,"name":"thing %[1]d",%s,"position":[%g,%g,0]`, id, keys[id], 1.2*float32(id%7-3), 1.4-2.6*float32(id/7))
		}
	}
	const channel = `"channels":[{"object":%d,"path":"scale","times":[0,1],"values":[1,1,1,0.1,0.1,1]}]`
	const playing = `"playback":{"start":0,"speed":1,"loop":true},`
	add(`"clip","asset":21,`+channel, 12)
	add(`"clip","asset":22,`+playing+channel, 13)
	add(`"clip","asset":23,`+playing+channel, 99)
	for _, id := range []int{15, 16, 17} {
		add(`"fx_create","id":%d,"position":[%d,-2,0],"rate":30,"size":0.6`, id, id-16)
	}
	add(`"fx_create","id":38,"rate":0`)
	for id := 100; id <= 104; id++ {
		add(`"glyph_bank","asset":%d,"tile":[1,1],%s`, id, white)
	}
	const layer = `{"id":%d,"glyphs":%d,"zoom":4,"position":[%d,0],"columns":2,"tiles":[0,0]}`
	var layers []string
	for i, bank := range []int{100, 101, 102, 100} {
		layers = append(layers, fmt.Sprintf(layer, 50+i, bank, 14*i))
	}
	add(`"tile_scene","asset":200,"layers":[%s]`, strings.Join(layers, ","))
	for id := 201; id <= 203; id++ {
		add(`"tile_scene","asset":%d,"layers":[`+layer+`]`, id, 50, 100, 10*(id-200))
	}
	add(`"bind_scene","asset":200`)
	return ops
}

// entry is an op of a script. One with no text is left out.
type entry struct {
	frame int
	text  string
	// breaks is true if a new delta begins here.
	breaks bool
}

type script []entry

// with returns a copy in which entry i has another text.
func (s script) with(i int, text string) script {
	s = slices.Clone(s)
	s[i].text = text
	return s
}

// place is where an op stands in a scenario.
type place struct{ delta, op int }

// encode returns the scenario, and the place of each entry.
func (s script) encode() (string, []place) {
	type delta struct {
		frame int
		ops   []string
	}
	deltas := []delta{{ops: stage()}}
	places := make([]place, len(s))
	breaks := false
	for i, e := range s {
		if breaks = breaks || e.breaks; e.text == "" {
			continue
		}
		if breaks || deltas[len(deltas)-1].frame != e.frame {
			deltas, breaks = append(deltas, delta{frame: e.frame}), false
		}
		d := &deltas[len(deltas)-1]
		places[i] = place{len(deltas) - 1, len(d.ops)}
		d.ops = append(d.ops, e.text)
	}
	lines := []string{fmt.Sprintf(`{"scenario":1,"fps":10,"frames":%d}`, stageFrames)}
	for _, d := range deltas {
		lines = append(lines, fmt.Sprintf(`{"frame":%d,"ops":[%s]}`, d.frame, strings.Join(d.ops, ",")))
	}
	return strings.Join(lines, "\n"), places
}

// triangle returns a glTF file that has one triangle of a colour.
func triangle(color string) string {
	return `{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"name":"sail","mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[` + color + `,1]}}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
"bufferViews":[{"buffer":0,"byteLength":36}],
"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`
}
