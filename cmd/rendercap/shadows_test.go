package main

import (
	"strings"
	"testing"
)

// shadowed captures a wall with the shadow of a block that lies behind the camera, after some ops.
func shadowed(t *testing.T, ops string, args ...string) folder {
	t.Helper()
	return captured(t, append(args, writeFile(t, "wall.json", `{"scenario":1,"shadows":true}
{"ops":[{"op":"mesh","asset":1,"shape":"cube"},{"op":"light","id":9,"type":"directional"},
 {"op":"spawn","id":1,"mesh":1,"scale":[20,20,0.1]},{"op":"spawn","id":3},{"op":"spawn","id":2,"parent":3,"mesh":1,"position":[0,0,30]}]}
{"ops":[`+ops+`]}`))...)
}

func TestDiffLaysAShadowToItsCaster(t *testing.T) {
	before := shadowed(t, "")
	diffed(t, 0, before, shadowed(t, ""))
	for _, op := range []string{
		`{"op":"update","id":2,"position":[0.5,0,30]}`, `{"op":"update","id":3,"cast_shadows":false}`, `{"op":"remove","id":2}`,
	} {
		r := diffed(t, 1, before, shadowed(t, op))
		if len(r.Objects) == 0 || r.Objects[0].ID != 2 || r.Objects[0].Pixels == 0 || r.Objects[0].Cause == nil || r.Frames[0].Unexplained != 0 {
			t.Errorf("%s: %s", op, r.Summary)
		}
	}
	if r := diffed(t, 1, before, shadowed(t, "", "--shadows=false")); len(r.Objects) > 0 || !strings.Contains(r.Summary, "shadows") {
		t.Errorf("the setting: %s", r.Summary)
	}
}

func TestOnlyTheDemoDoesWithoutShadowsThatAnAdapterLacks(t *testing.T) {
	debug := newFolder(t)
	debug.capture(t, "--frames", "1", "--adapter", "debug", "--validation", "off").exits(0)
	if captured(t, "--frames", "1").run(t).Settings.Shadows == nil || debug.run(t).Settings.Shadows != nil {
		t.Error("the demo has shadows on the wrong adapters")
	}
	newFolder(t).capture(t, "--adapter", "debug", "--validation", "off", "--shadows").fails(4, "lacks the capability shadows")
	newFolder(t).capture(t, "--adapter", "debug", "--validation", "off", writeFile(t, "s.json", `{"scenario":1,"shadows":true}`)).fails(4, "lacks the capability shadows")
}
