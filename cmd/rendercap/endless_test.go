package main

import "testing"

func TestAnEndlessLoopEndsAsAHang(t *testing.T) {
	input := writeFile(t, "s.json", `{"scenario": 1, "size": [2048, 2048]}
	{"ops": [{"op": "post", "asset": 1, "source": "vec4 post(ivec2 p) { float x = 0.0; while (rc_param(0) < 1.0) x += sin(x + float(p.x)); return vec4(x); }"}]}`)
	mustContain(t, newFolder(t).capture(t, input, "--hang-timeout", "2s").exits(4).stderr.String(), "the device hangs")
}
