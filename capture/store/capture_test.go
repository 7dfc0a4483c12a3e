package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/layout"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func refused(t *testing.T, err error, words string, environment bool) {
	t.Helper()
	_, isEnvironment := errors.AsType[*adapter.EnvironmentError](err)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") || isEnvironment != environment {
		t.Errorf("got %v (%T), want one line with %q, environment = %v", err, err, words, environment)
	}
}

func contents(dir, name string) []byte { return must(os.ReadFile(filepath.Join(dir, name))) }

func plant(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
}

func open(t *testing.T, dir string) *capture.Reader {
	r := must(capture.Open(dir))
	t.Cleanup(func() { testkit.Must(t, r.Close()) })
	return r
}

// result returns a frame with three draws and noise in every buffer.
func result(frame int) *adapter.Result {
	p := &adapter.Plan{
		Frame:  frame,
		Output: adapter.Output{Width: 37, Height: 21, Buffers: 1<<adapter.BufferCount - 1},
		Camera: adapter.Camera{View: mgl32.Translate3D(0, 0, -5)},
		Lights: []adapter.Light{{Light: scene.NewLight(scene.Point)}},
		Draws: []adapter.Draw{
			{ID: math.MaxUint64, Phase: adapter.PhaseOpaque, Key: 45, Object: 9, Mesh: -1, Material: scene.NoAsset, Count: 6, Transform: mgl32.Translate3D(1, 2, 3)},
			{ID: 2, Phase: adapter.PhaseOpaque, Key: 2, Object: 4, Mesh: 5, Count: 3},
			{ID: 3, Phase: adapter.PhaseUI, Key: 45, Object: 9, Mesh: 5, Count: 3},
		},
		Batches:   []adapter.Batch{{Count: 1}, {First: 1, Count: 2}},
		Resources: []scene.AssetID{-1, 0, 5},
	}
	f, noise := new(adapter.Frame), rand.NewChaCha8([32]byte{byte(frame)})
	for b := range p.Buffers.All() {
		f.Pixels[b] = make([]byte, p.Width*p.Height*b.PixelBytes())
		must(noise.Read(f.Pixels[b]))
	}
	return &adapter.Result{Plan: p, Frame: f}
}

// record writes the frames, all at once, as a complete capture.
func record(t *testing.T, run capture.Run, frames ...*adapter.Result) string {
	dir := filepath.Join(t.TempDir(), "out")
	w := must(Create(dir, Options{Run: run}))
	var all sync.WaitGroup
	for _, res := range frames {
		all.Go(func() {
			if err := w.Frame(res); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	must(w.Close(End{}))
	return dir
}

func TestPixelsRoundTripAndMatchTheirHashes(t *testing.T) {
	frames := []int{0, 1, 2, 200000, 1000000}
	var results []*adapter.Result
	for _, frame := range frames {
		results = append(results, result(frame))
	}
	dir := record(t, capture.Run{}, results...)
	r := open(t, dir)
	equal(t, "frames", [][]int{r.Frames, r.Run.Frames}, [][]int{frames, frames})
	testkit.Must(t, validate("run", contents(dir, "run.json")))
	for _, res := range results {
		rec := must(r.Record(res.Plan.Frame))
		testkit.Must(t, validate("render-frame", contents(dir, fmt.Sprintf("frames/%06d.json", rec.FrameID))))
		for b, want := range res.Frame.Pixels {
			b := adapter.Buffer(b)
			if spec := b.Spec(); len(spec.Channels) == 3 {
				want = nil
				for pixel := range slices.Chunk(res.Frame.Pixels[b], b.PixelBytes()) {
					want = append(want, pixel[:3*spec.Sample.Bytes()]...)
				}
			}
			img := must(r.Image(rec, b))
			a, _ := rec.Artifact(b)
			sum := fmt.Sprintf("%x", sha256.Sum256(want))
			if !bytes.Equal(img.Pixels, want) || a.SHA256 != sum || img.SHA256() != sum {
				t.Errorf("frame %d: the pixels or the hash of %s differ", rec.FrameID, b)
			}
		}
	}
}

func TestRecordDescribesThePlan(t *testing.T) {
	res := result(0)
	res.Plan.Buffers = 0
	dir := record(t, capture.Run{Settings: capture.Settings{Input: "Duck.glb"}}, res)
	testkit.Must(t, validate("render-frame", contents(dir, "frames/000000.json")))
	r := must(open(t, dir).Record(0))
	equal(t, "draw", r.Draws[0], capture.Draw{
		ID: math.MaxUint64, Phase: "Opaque", ObjectID: 9, Mesh: 1<<32 - 1, Material: 1 << 31, PipelineKey: 45,
		Transform: capture.Matrix{1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1}, Range: capture.Range{Count: 6},
	})
	equal(t, "view", r.Camera.View[11], -5)
	equal(t, "objects", r.VisibleObjectIDs, []scene.ObjectID{4, 9})
	equal(t, "resources", r.ResourceIDs, []uint64{0, 5, 1<<32 - 1})
	equal(t, "keys", []int{len(r.PipelineKeys), int(r.PipelineKeys[0].Key)}, []int{2, 2})
	equal(t, "names", []string{r.GamePart, r.Mission}, []string{"part1", "Duck.glb"})
	equal(t, "draw calls", r.Diagnostics.DrawCalls, 2)
	equal(t, "artifact", r.PixelArtifact, nil)
	equal(t, "validation that was off is clean", r.Validation.Clean(), false)
}

func TestCanonicalEquality(t *testing.T) {
	capture := func(version, handle string, change func(*adapter.Result)) *capture.Record {
		res := result(0)
		res.Frame.Messages = []adapter.Message{{Severity: "error", ID: "VUID-x", Text: "VkImage " + handle + "[] at mask 0x10"}}
		change(res)
		run := capture.Run{ToolVersion: version, Notes: []string{version}, Device: adapter.Device{Name: version, Validating: true}}
		return must(open(t, record(t, run, res)).Record(0))
	}
	a := capture("1", "0x55d0c0de1000", func(*adapter.Result) {})
	equal(t, "message", a.Validation.Messages[0].Text, "VkImage <handle>[] at mask 0x10")
	equal(t, "raw message", a.Diagnostics.RawMessages[0].Text, "VkImage 0x55d0c0de1000[] at mask 0x10")
	equal(t, "vuids", a.Validation.VUIDs, []string{"VUID-x"})
	equal(t, "errors", *a.Validation.ErrorCount, 1)
	equal(t, "other context", a.Equal(capture("2", "0x7", func(r *adapter.Result) { r.Timings.Wait = 1e9 })), true)
	for name, change := range map[string]func(*adapter.Result){
		"pixel":     func(r *adapter.Result) { r.Frame.Pixels[adapter.ID][0]++ },
		"transform": func(r *adapter.Result) { r.Plan.Draws[1].Transform[0]++ },
		"scene":     func(r *adapter.Result) { r.SceneHash[0]++ },
		"messages":  func(r *adapter.Result) { r.Frame.Messages = nil },
	} {
		equal(t, name, a.Equal(capture("1", "0x7", change)), false)
	}
}

func TestRunThatEndsEarly(t *testing.T) {
	dir := t.TempDir()
	warning := []adapter.Message{{Severity: "warning", Text: "in " + dir + "/layer.json"}}
	w := must(Create(dir, Options{Run: capture.Run{
		Settings: capture.Settings{Input: dir + "/a\xff.glb"}, Notes: []string{dir + "/n"}, Warnings: []string{dir + "/w"},
		Device: adapter.Device{Validating: true, Startup: warning},
	}}))
	res := result(0)
	res.Frame.Messages = warning
	testkit.Must(t, w.Frame(res))
	live := open(t, dir)
	equal(t, "while running", []any{live.Run.Complete, live.Frames}, []any{false, []int{0}})
	testkit.Must(t, validate("run", contents(dir, "run.json")))

	_, cause := os.Open(dir + "/my files/gone.png")
	summary := must(w.Close(End{Shutdown: []adapter.Message{{Severity: "error"}}, Err: cause}))
	equal(t, "summary", summary, Summary{Frames: 1, ValidationErrors: 1, ValidationWarnings: 2})
	run := open(t, dir).Run
	equal(t, "end", []any{run.Complete, run.Cause}, []any{false, "open gone.png: " + errors.Unwrap(cause).Error()})
	equal(t, "counts", []int{*run.Validation.Startup.WarningCount, *run.Validation.Shutdown.ErrorCount}, []int{1, 1})
	for _, name := range []string{"run.json", "frames/000000.json"} {
		equal(t, "host path in "+name, bytes.Contains(contents(dir, name), []byte(filepath.Dir(dir))), false)
	}
}

func TestWithoutPaths(t *testing.T) {
	for text, want := range map[string]string{
		"/a/b/s.json:3:7: /ops/0/mesh: bad":                            "s.json:3:7: /ops/0/mesh: bad",
		`no "/a/b (2)/c.png" in /d/e.gltf: x`:                          `no "c.png" in e.gltf: x`,
		"rename /a/b: to file:///c/d":                                  "rename b: to file://d",
		"see https://example.org/a/b, or 1 / 2":                        "see https://example.org/a/b, or 1 / 2",
		`C:\Users\é b\s.json:3:7: /ops/0: bad`:                         "s.json:3:7: /ops/0: bad",
		`no "d:\\a\\b (2)\\c.png" in Z:/d\e.gltf: x`:                   `no "c.png" in e.gltf: x`,
		`open \\host\share\a: from \\?\C:\b\c, (\\?\UNC\host\share\d)`: "open a: from c, (d)",
		`a\b.png, x: y, "\\" and "\n"`:                                 `a\b.png, x: y, "\\" and "\n"`,
		"/a/m.glb: /extensionsUsed/3: ignored":                         "m.glb: /extensionsUsed/3: ignored",
		"m.glb: /home/a/b.png: gone":                                   "m.glb: b.png: gone",
		"MISSIONS/a/data.tma":                                          "MISSIONS/a/data.tma",
	} {
		equal(t, text, layout.WithoutPaths(text), want)
	}
}

func TestFailedFrameLeavesNoFiles(t *testing.T) {
	dir := t.TempDir()
	w := must(Create(dir, Options{}))
	blocker := filepath.Join(dir, "frames/000000.json.partial")
	testkit.Must(t, os.Mkdir(blocker, 0o777))
	refused(t, w.Frame(result(0)), "cannot write "+filepath.Join(dir, "frames/000000.json")+": is a directory", true)
	testkit.Must(t, os.Remove(blocker))

	short, infinite := result(1), result(2)
	short.Frame.Pixels[adapter.ID] = nil
	refused(t, w.Frame(short), "0 bytes of id", true)
	infinite.Plan.Draws[1].Transform[0] = float32(math.Inf(1))
	refused(t, w.Frame(infinite), "/draws/1/transform/0 is not finite", false)

	equal(t, "summary", must(w.Close(End{})), Summary{})
	equal(t, "files", len(must(os.ReadDir(dir+"/frames"))), 0)
	equal(t, "complete", open(t, dir).Run.Complete, false)
}

func TestOverwrite(t *testing.T) {
	create := func(dir string, overwrite bool) error {
		_, err := Create(dir, Options{Overwrite: overwrite})
		return err
	}
	foreign := t.TempDir()
	plant(t, foreign, "thesis.tex", nil)
	refused(t, create(foreign, true), "holds no capture", false)
	refused(t, create(foreign+"/thesis.tex", true), "not a folder", false)
	plant(t, foreign, "run.json", []byte(`{"frames": 3}`))
	refused(t, create(foreign, true), "holds no capture", false)

	dir := record(t, capture.Run{}, result(0), result(1))
	for _, name := range []string{"notes.txt", "frames/000000.color.mine.png", "frames/7.json", "frames/000002.id.exr.partial"} {
		plant(t, dir, name, nil)
	}
	refused(t, create(dir, false), "--overwrite", false)
	w := must(Create(dir, Options{Overwrite: true}))
	refused(t, create(dir, true), "another run", false)
	must(w.Close(End{}))
	equal(t, "files", slices.Concat(must(fs.Glob(os.DirFS(dir), "*.*")), must(fs.Glob(os.DirFS(dir), "*/*"))),
		[]string{"deltas.jsonl", "notes.txt", "run.json", "frames/000000.color.mine.png", "frames/7.json"})
}

func TestDeltaLog(t *testing.T) {
	mesh := &scene.Mesh{Positions: make([]mgl32.Vec3, 3)}
	nan := float32(math.NaN())
	pose := slices.Repeat([]scene.Op{&scene.Update{ID: 7}}, maxDerivedOps+1)
	dir, s := t.TempDir(), scene.New()
	w := must(Create(dir, Options{}))
	for i, d := range []*scene.Delta{
		{Ops: []scene.Op{&scene.SetMesh{Asset: -1, Mesh: mesh}, &scene.SetMaterial{Asset: 2, Material: scene.NewMaterial()}, &scene.Spawn{ID: 7}}},
		{Ops: []scene.Op{
			&scene.Update{ID: 7, Props: scene.Props{Name: new("a\xff"), Position: &mgl32.Vec3{nan, 0.1, 0}}},
			nil, &scene.SetTexture{Asset: 3}, &scene.SetMesh{Asset: 4, Mesh: &scene.Mesh{Indices: []uint32{1}}},
		}},
		{Expect: scene.CodeAny, Ops: []scene.Op{&scene.Remove{ID: 8}}},
		{Derived: true, Ops: pose},
	} {
		d.Index = i
		var rejected *adapter.Rejected
		if _, err := s.Apply(d); err != nil {
			r, _ := errors.AsType[*scene.Rejection](err)
			rejected = &adapter.Rejected{Rejection: *r, Expected: d.Expect != ""}
		}
		testkit.Must(t, w.Delta(i, d, s.Version(), rejected))
	}
	equal(t, "unexpected", must(w.Close(End{Err: errors.New("stopped")})).UnexpectedRejections, 1)

	text := contents(dir, layout.DeltasPath)
	for line := range bytes.Lines(text) {
		testkit.Must(t, validate("delta", line))
	}
	for _, want := range []string{
		`{"op":"mesh","sha256":"` + mesh.Digest().String() + `","asset":-1,"measures":{"vertices":`, `"roughness":0.5`,
		`{"op":"update","id":7,"name":"a` + "\ufffd" + `","position":["NaN",0.1,0]},{"op":""},{"op":"texture","asset":3},{"op":"mesh","asset":4}`,
	} {
		equal(t, want, bytes.Contains(text, []byte(want)), true)
	}

	plant(t, dir, layout.DeltasPath, append(text, `{"frame":4,"del`...))
	r := open(t, dir)
	var log []*capture.Delta
	for d, err := range r.Deltas() {
		log = append(log, must(d, err))
	}
	equal(t, "lines", len(log), 4)
	equal(t, "fields", string(log[0].Ops[2].Fields), `{"id":7}`)
	equal(t, "rejection", []any{log[2].Status, log[2].Rejection.Code, log[2].Version}, []any{capture.Rejected, scene.CodeUnknownObject, uint64(1)})
	equal(t, "pose", []int{log[3].OpCount, len(log[3].Ops)}, []int{len(pose), 0})

	r.Run.Complete = true
	var last error
	for _, err := range r.Deltas() {
		last = err
	}
	refused(t, last, "deltas.jsonl:5:", false)
}

func TestReaderRefusesDamage(t *testing.T) {
	dir := record(t, capture.Run{}, result(0))
	r := open(t, dir)
	rec := must(r.Record(0))
	plant(t, dir, "frames/cut.png", contents(dir, "frames/000000.color.png")[:99])
	plant(t, dir, "../outside.png", contents(dir, "frames/000000.color.png"))
	testkit.Must(t, os.Symlink("../../outside.png", dir+"/frames/link.png"))
	for path, words := range map[string]string{
		"../../outside.png": "leads out", dir + "/../outside.png": "leads out", "link.png": "escapes",
		"cut.png": "cut.png: ", "gone.png": "no such file", ".": "not a regular file", "000000.color.png": "record says 1x21",
	} {
		rec.PixelArtifact.Path, rec.PixelArtifact.Width = path, 1
		_, err := r.Image(rec, adapter.Color)
		refused(t, err, words, false)
	}
	rec.Buffers["depth"] = rec.Buffers["id"]
	_, err := r.Image(rec, adapter.Depth)
	refused(t, err, "channel Z", false)

	plant(t, dir, "frames/000000.json", []byte(`{"schema_version": "v2"}`))
	_, err = r.Record(0)
	refused(t, err, "000000.json:1:20: /schema_version", false)
	plant(t, dir, "run.json", []byte(`{"capture": 2, "frames": 1}`))
	_, err = capture.Open(dir)
	refused(t, err, "format 2", false)
	_, err = capture.Open(t.TempDir())
	refused(t, err, "not a capture", false)
}

// BenchmarkFrame writes a 720p frame: a shaded square on a plain background.
func BenchmarkFrame(b *testing.B) {
	res := result(0)
	res.Plan.Output = adapter.Output{Width: 1280, Height: 720, Buffers: adapter.Buffers(adapter.Color)}
	pixels := make([]byte, 1280*720*4)
	for y := range 400 {
		for x := range 400 {
			copy(pixels[4*((y+160)*1280+x+440):], []byte{byte(x * y >> 9), byte(x / 2), byte(y / 3), 255})
		}
	}
	res.Frame.Pixels[adapter.Color] = pixels
	w := must(Create(b.TempDir(), Options{}))
	b.SetBytes(int64(len(pixels)))
	b.ReportAllocs()
	for b.Loop() {
		testkit.Must(b, w.Frame(res))
		res.Plan.Frame++
	}
	must(w.Close(End{}))
}
