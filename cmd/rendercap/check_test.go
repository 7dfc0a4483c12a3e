package main

import "testing"

func TestCheckExitCodes(t *testing.T) {
	late := writeFile(t, "late.json", `{"scenario":1,"frames":1}{"frame":5,"ops":[]}`)
	rendercap(t, "check", late).exits(0)
	rendercap(t, "check", late, "--strict", "--json").exits(exitVerdict)
	rendercap(t, "check", late, "--asset-root", t.TempDir()).exits(exitUsage)
	rendercap(t, "check", writeFile(t, "bad.json", `{"scenario":1}{`), "--quiet").exits(exitVerdict)
	rendercap(t, "check", t.TempDir()).fails(exitUsage, "not a capture")
}

func TestCheckPassesARealCapture(t *testing.T) {
	out := captured(t, "--size", "64x64", "--frames", "2", "--buffers", "color,hdr,depth,normal,id")
	rendercap(t, "check", string(out)).exits(0)
}
