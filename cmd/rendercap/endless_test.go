package main

import "testing"

// Lavapipe leaves a loop after 65,535 turns, so the frame must be large.
func TestAnEndlessLoopEndsAsAHang(t *testing.T) {
	input := writeFile(t, "s.json", `{"scenario": 1}
	{"ops": [{"op": "post", "asset": 1, "source": "vec4 post(ivec2 p) { float x = 0.0; while (rc_param(0) < 1.0) x += sin(x + float(p.x)); return vec4(x); }"}]}`)
	mustContain(t, newFolder(t).capture(t, input, "--size", "2048x2048", "--hang-timeout", "2s").exits(4).stderr.String(), "the device hangs")
}
