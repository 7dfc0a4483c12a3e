package main

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"rendercap/capture"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
)

// lax are the flags under which every pixel and number may differ.
var lax = []string{"--tolerance", "color=255,float=2,ratio=1", "--numeric", "1"}

// edited returns a copy of f in which each file that matches pattern is changed, or removed if edit gives nil.
func (f folder) edited(t *testing.T, pattern string, edit func([]byte) []byte) folder {
	t.Helper()
	to := f.copied(t)
	paths, err := filepath.Glob(filepath.Join(string(to), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		if data := edit(readFile(t, path)); data == nil {
			testkit.Must(t, os.Remove(path))
		} else {
			testkit.Must(t, os.WriteFile(path, data, 0o600))
		}
	}
	return to
}

func replacing(pattern, with string) func([]byte) []byte {
	return func(data []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(data, []byte(with)) }
}

func TestDiffFailsDamageThatBothSidesShare(t *testing.T) {
	whole := wheels(t, "", "--frames", "2", "--export", "engine-native", "--kinds", "all")
	diffed(t, 0, whole, whole.copied(t))
	for name, damage := range map[string]func([]byte) []byte{
		"gone":  func([]byte) []byte { return nil },
		"empty": func([]byte) []byte { return []byte{} },
		"pointer": func([]byte) []byte {
			return []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
		},
		"cut short": func(data []byte) []byte { return data[:len(data)-9] },
	} {
		for _, files := range []string{
			"frames/*.png", "frames/*.exr", "frames/*trace.json", "deltas.jsonl",
			"engine_native/manifest.json", "engine_native/*/metadata.json", "engine_native/*/history_depth.exr",
		} {
			t.Run(name+" "+files, func(t *testing.T) {
				bad := whole.edited(t, files, damage)
				for _, pair := range [][2]folder{{bad, bad}, {whole, bad}, {bad, whole}} {
					r, err := diff.Compare(t.Context(), string(pair[0]), string(pair[1]), diff.Options{})
					if err != nil || r.Verdict != diff.Different {
						t.Errorf("got %+v, %v", r, err)
					}
				}
			})
		}
	}
	lastLineLost := whole.edited(t, "deltas.jsonl", func(log []byte) []byte { return log[:bytes.IndexByte(log, '\n')+1] })
	mustContain(t, diffed(t, 1, whole, lastLineLost).Summary, "the delta log of B", "version 1")
	mustContain(t, diffed(t, 1, whole, whole.edited(t, "frames/000001.json", replacing(`"scene_hash"`, `"other"`))).Summary, "frame 1")
	unnamed := whole.edited(t, "frames/000001.json", replacing(`"buffers":\{"id"`, `"unused":{"id"`))
	mustContain(t, diffed(t, 1, unnamed, unnamed).Summary, "has no id image")
}

func TestDiffHoldsEachImageToItsRecord(t *testing.T) {
	red, green := wheels(t, ""), wheels(t, `{"op":"update","id":13,"material":3}`)
	swapped := red.withColorOf(t, green)
	unsealed := func(f folder) folder { return f.edited(t, "frames/*.json", replacing(`,"seal":"\w+"`, "")) }
	misstated := red.edited(t, "frames/000001.json", replacing(`"sha256":"\w{8}`, `"sha256":"00000000`))
	for _, c := range []struct {
		a, b folder
		side string
	}{
		{red, swapped, "B"}, {swapped, red, "A"}, {swapped, swapped, "A"}, {unsealed(swapped), unsealed(swapped), "A"},
		{red.drifted(t, green), swapped, "B"}, {red, misstated, "B"}, {misstated, misstated, "A"},
		{red, red.edited(t, "frames/000001.json", replacing(`,"sha256":"\w+"`, "")), "B"},
	} {
		mustContain(t, diffed(t, 1, c.a, c.b, lax...).Summary, "frame 1", "image in "+c.side+" was altered")
	}
	diffed(t, 0, red, unsealed(red))
	diffed(t, 0, unsealed(red), unsealed(red))

	// A seal spares the decoding, so each must fit its file.
	for name, data := range red.files(t) {
		if name == "frames/000001.color.png" || name == "frames/000001.id.exr" {
			found := regexp.MustCompile(filepath.Base(name) + `".*?"sha256":"(\w+)","seal":"(\w+)"`).FindSubmatch(readFile(t, red.path(1, "json")))
			seal := layout.NewSeal(string(found[1]), 96, 64)
			_, _ = seal.Write(data) // a hash never fails
			if seal.String() != string(found[2]) {
				t.Errorf("%s has the seal %s; its record says %s", name, seal, found[2])
			}
		}
	}
}

func TestDiffNamesWhatOneSideLacks(t *testing.T) {
	id, more := wheels(t, "", "--buffers", "id"), wheels(t, "", "--buffers", "id,depth", "--kinds", "frame-trace")
	r := diffed(t, 0, id, more)
	mustContain(t, r.Summary, "identical: 3 frames; not compared: the depth buffer, the frame-trace records (only in B)")
	if want := (diff.Parts{Buffers: []string{"depth"}, Kinds: []string{"frame-trace"}}); !reflect.DeepEqual(r.OnlyInB, want) || r.OnlyInA.Names() != nil {
		t.Errorf("got %+v and %+v", r.OnlyInA, r.OnlyInB)
	}
	mustContain(t, diffed(t, 1, id, wheels(t, "", "--buffers", "depth")).Summary,
		"no buffer in common", "the id buffer (only in A)", "the depth buffer (only in B)")
}

func TestDiffComparesTheExport(t *testing.T) {
	exported := func(ops string, args ...string) folder {
		return wheels(t, ops, append(args, "--export", "engine-native")...)
	}
	a, other := exported(""), exported(`{"op":"update","id":13,"material":3,"position":[-1,0,0.5]}`)
	diffed(t, 0, a, exported("", "--mission", "another"))
	for _, key := range []string{"current_color", "current_depth"} {
		file := "engine_native/000001/" + key + ".exr"
		b := a.edited(t, file, func([]byte) []byte { return readFile(t, filepath.Join(string(other), file)) })
		r := diffed(t, 1, a, b, "--preset", "cross-driver")
		mustContain(t, r.Summary, "frame 1: the export's "+key+" differs")
		if got := r.Frames[0].Buffers; len(got) != 1 || got[0].Name != "engine_native/"+key || got[0].Changed != 256 {
			t.Errorf("got %+v", got)
		}
		mustContain(t, diffed(t, 0, a, b, lax...).Summary, "within tolerance")
	}
	for want, b := range map[string]folder{
		"metadata changed width":     a.edited(t, "engine_native/000002/metadata.json", replacing(`"width": 96`, `"width": 95`)),
		"manifest changed normaliza": a.edited(t, layout.ManifestPath, replacing(`\+y down`, "+y up")),
		"manifest changed current_d": a.edited(t, layout.ManifestPath, replacing(`current_depth\.exr`, "history_depth.exr")),
		"exported only in A":         exported("", "--export-frames", "1"),
		"the export (only in A)":     wheels(t, "", "--aa", "taa"),
	} {
		mustContain(t, diffed(t, 1, a, b).Summary, want)
	}
	r := diffed(t, 0, a, exported("", "--reference", "2"))
	if mustContain(t, r.Summary, "the export's reference (only in B)"); !r.OnlyInB.Reference {
		t.Errorf("got %+v", r.OnlyInB)
	}
	none := exported(`{"op":"cut"}`, "--frames", "2") // no frame has history
	diffed(t, 0, none, none)
}

func TestDiffSeesAChangeInAnIgnoredExtension(t *testing.T) {
	model := func(extensions string) string {
		return writeFile(t, "m.gltf", `{"asset":{"version":"2.0"},"extensionsUsed":["EXAMPLE_glow"],"scenes":[{"nodes":[0]}],"nodes":[{"extensions":{`+extensions+`}}]}`)
	}
	shot := func(input string) folder { return captured(t, input, "--size", "8x8") }
	dim, bright := model(`"EXAMPLE_glow":{"strength":1}`), model(`"EXAMPLE_glow":{"strength":9}`)
	a, b, without := shot(dim), shot(bright), shot(model(""))
	mustContain(t, diffed(t, 1, a, b, lax...).Summary, "frame 0: the ignored extension EXAMPLE_glow changed")
	mustContain(t, diffed(t, 1, a, without).Summary, "EXAMPLE_glow is only in A")
	diffed(t, 0, a, shot(model(`"EXAMPLE_glow": { "strength": 1.0 }`)))
	hash := func(f folder) string { return readJSON[capture.Record](t, f.path(0, "json")).SceneHash }
	if hash(a) != hash(without) {
		t.Error("an ignored extension changed the scene's hash")
	}
	older := without.edited(t, layout.RunPath, replacing(`"logs_ignored": true,`, ""))
	mustContain(t, diffed(t, 0, older, b).Summary, "not compared: the ignored extension EXAMPLE_glow")

	placed := func(path string) folder {
		return shot(writeBeside(t, path, "s.json", `{"scenario":1,"frames":2} {"frame":1,"ops":[{"op":"cut"},{"op":"model","id":7,"file":"m.gltf"}]}`))
	}
	mustContain(t, diffed(t, 1, placed(dim), placed(bright)).Summary, "frame 1: the ignored extension EXAMPLE_glow of model 7 changed, by delta 0, op 1")
}
