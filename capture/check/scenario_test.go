package check

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"rendercap/scene/scenario"
)

func TestScenarioRules(t *testing.T) {
	const (
		head   = `{"scenario":1}` + "\n"
		bank   = `{"op":"glyph_bank","asset":100,"image":"tiles.png","tile":[8,8]}`
		tiles  = `{"op":"tile_scene","asset":200,"layers":[{"glyphs":100,"columns":1,"tiles":[0]}]},{"op":"bind_scene","asset":200}`
		evict  = `{"op":"glyph_evict","asset":100}`
		bound  = head + `{"ops":[` + tiles + `,` + bank + "]}\n"
		text   = head + `{"ops":[{"op":"font","asset":1,"size":8},{"op":"tile_scene","asset":200,"layers":[{"glyphs":1,"text":"a b"}]},{"op":"bind_scene","asset":200}]}`
		bad    = `"ops":[{"op":"remove","id":9}]}` + "\n"
		unread = "deltas glyphs characters frames warnings"
	)
	dir := t.TempDir()
	var atlas bytes.Buffer
	succeed(t, png.Encode(&atlas, image.NewNRGBA(image.Rect(0, 0, 8, 8))))
	succeed(t, os.WriteFile(filepath.Join(dir, "tiles.png"), atlas.Bytes(), 0o666))
	model := `{"asset":{"version":"2.0"},"extensionsUsed":["EXT_unheard_of"],"scenes":[{"nodes":[0]}],"nodes":[{}]}`
	succeed(t, os.WriteFile(filepath.Join(dir, "odd.gltf"), []byte(model), 0o666))

	var outcomes []outcome
	for name, c := range map[string]struct {
		text string
		outcome
	}{
		"sound":        {text: bound},
		"header alone": {head, outcome{"", "deltas glyphs frames", ""}},
		"empty":        {"", outcome{"parse", "files " + unread, ""}},
		"syntax":       {bound + `{"ops":[,]}`, outcome{"parse", "files " + unread, "s.json:3:9"}},
		"unknown op":   {head + `{"ops":[{"op":"spwan"}]}`, outcome{"parse", "files " + unread, "spawn"}},
		"missing file": {head + `{"ops":[{"op":"texture","asset":1,"image":"lost.png"}]}`, outcome{"files", "parse " + unread, "lost.png"}},

		"rejected":        {bound + `{"frame":3,` + bad, outcome{"deltas", "", "frame 3: delta 1 rejected at op 0"}},
		"as declared":     {text: bound + `{"expect":"unknown_object",` + bad + `{"expect":"any",` + bad},
		"another code":    {bound + `{"expect":"stale_base",` + bad, outcome{"deltas", "", "but expects stale_base"}},
		"not rejected":    {bound + `{"expect":"any","ops":[]}`, outcome{"deltas", "", "but is applied"}},
		"two faults show": {bound + `{` + bad + `{`, outcome{"parse deltas", "files glyphs characters frames warnings", ""}},

		"miss at bind":     {head + `{"frame":2,"ops":[` + tiles + `]}`, outcome{"glyphs", "deltas characters frames", "bind"}},
		"miss at draw":     {bound + `{"frame":4,"ops":[` + evict + `]}`, outcome{"glyphs", "", "frame 4"}},
		"miss for a while": {bound + `{"frame":4,"ops":[` + evict + `]}{"frame":6,"ops":[` + bank + `]}`, outcome{"glyphs", "", "frame 4"}},
		"back in time":     {text: bound + `{"frame":4,"ops":[` + evict + `]}{"ops":[` + bank + `]}`},
		"hidden":           {text: bound + `{"frame":4,"ops":[` + evict + `,{"op":"layer","asset":200,"layer":0,"visible":false}]}`},
		"slots": {
			`{"scenario":1,"glyph_slots":1}{"ops":[{"op":"glyph_bank","asset":1,"slot":1,"image":"tiles.png","tile":[8,8]}]}`,
			outcome{"deltas", "glyphs", "slot"},
		},

		"in the font":  {text: text + `{"frame":2,"ops":[{"op":"layer","asset":200,"layer":0,"text":"Жук €"}]}`},
		"not in it":    {text + `{"frame":2,"ops":[{"op":"layer","asset":200,"layer":0,"text":"a界"}]}`, outcome{"characters", "", "frame 2, layer 0: glyph bank 1 has no glyph for U+754C"}},
		"not in runes": {text + `{"frame":3,"ops":[{"op":"font","asset":1,"size":8,"runes":"a"}]}`, outcome{"characters", "", "frame 3, layer 0: glyph bank 1 has no glyph for U+0062"}},

		"late":    {`{"scenario":1,"frames":2}{"frame":2,"ops":[]}`, outcome{"frames", "glyphs", "the last frame is 1"}},
		"warning": {head + `{"ops":[{"op":"model","id":1,"file":"odd.gltf"}]}`, outcome{"warnings", "glyphs", "EXT_unheard_of"}},
	} {
		outcomes = append(outcomes, c.outcome)
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(dir, "s.json")
			succeed(t, os.WriteFile(path, []byte(c.text), 0o666))
			c.of(t, must(Path(path, Options{})))
		})
	}
	eachFails(t, scenarioRules, outcomes)
}

func TestNothingToJudgeIsAnError(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "lost.glb"), filepath.Join(dir, "lost.json")} {
		if r, err := Path(path, Options{}); err == nil {
			t.Errorf("%s: got the report %+v", path, r)
		}
	}
	if r, err := judgeScenario(filepath.Join(dir, "lost.json"), scenario.Options{}); err == nil {
		t.Errorf("got the report %+v", r)
	}
}
