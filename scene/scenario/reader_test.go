package scenario_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

const bareHeader = `{"scenario": 1}` + "\n"

const threeFrames = `{"scenario": 1, "size": [320, 180], "frames": 3, "background": [0, 0, 0, 1], "tonemap": "none"}
{"frame": 0, "ops": [
  {"op": "camera", "eye": [0, 0, 5], "target": [0, 0, 0], "fov": 45, "near": 0.1, "far": 100},
  {"op": "mesh", "asset": 1, "shape": "quad"},
  {"op": "material", "asset": 2, "color": [1, 0, 0, 1], "unlit": true, "alpha": "opaque"},
  {"op": "spawn", "id": 7, "mesh": 1, "material": 2, "position": [0, 0, 0], "scale": [1, 1, 1]}]}
{"frame": 1, "base": 1, "ops": [{"op": "update", "id": 7, "position": [0.5, 0, 0]}]}
{"frame": 2, "ops": [
  {"op": "remove", "id": 7},
  {"op": "glyph_bank", "asset": 100, "slot": 3, "image": "tiles.png", "tile": [8, 8]},
  {"op": "tile_scene", "asset": 200, "layers": [{"glyphs": 100, "columns": 2, "tiles": [0, 1, 1, -1]}]},
  {"op": "bind_scene", "asset": 200}]}
`

// folderWith returns a folder that holds files and a 16x8 tiles.png.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	var atlas bytes.Buffer
	testkit.Must(t, png.Encode(&atlas, image.NewNRGBA(image.Rect(0, 0, 16, 8))))
	dir := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "tiles.png"), atlas.Bytes(), 0o600))
	for name, text := range files {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

// applyAll applies a scenario to an empty scene, up to its first error.
func applyAll(in io.Reader, o scenario.Options) (*scene.Scene, error) {
	s := scene.New()
	r, err := scenario.NewReader(in, "s.json", o)
	for err == nil {
		var d *scene.Delta
		if _, d, err = r.Read(); err == nil {
			_, err = s.Apply(d)
		}
	}
	if errors.Is(err, io.EOF) {
		return s, nil
	}
	return s, err
}

func TestReaderFeedsFrames(t *testing.T) {
	path := filepath.Join(folderWith(t, map[string]string{"s.json": threeFrames}), "s.json")
	r, err := scenario.Open(path, scenario.Options{})
	testkit.Must(t, err)
	if h := r.Header; *h.Size != [2]int{320, 180} || *h.Frames != 3 || *h.Tonemap != "none" || h.FPS != nil {
		t.Errorf("header %+v", h)
	}
	s := scene.New()
	for frame, holds := range []func() bool{
		func() bool { return s.Object(7).Position == mgl32.Vec3{} && s.Camera().Eye[2] == 5 },
		func() bool { return s.Object(7).Position == mgl32.Vec3{0.5, 0, 0} },
		func() bool {
			slot, bank, err := s.ResolveGlyphs(0)
			return s.Object(7) == nil && err == nil && slot == 3 && bank.Tiles() == 2
		},
	} {
		d, err := r.Next(frame)
		testkit.Must(t, err)
		_, err = s.Apply(d)
		testkit.Must(t, err)
		if more, err := r.Next(frame); more != nil || err != nil || d.Index != frame || !holds() {
			t.Errorf("frame %d: index %d, then %v, %v; state holds: %t", frame, d.Index, more, err, holds())
		}
	}
	testkit.Must(t, r.Close())
}

func TestReaderIgnoresLayout(t *testing.T) {
	o := scenario.Options{Dir: folderWith(t, nil)}
	want, err := applyAll(strings.NewReader(threeFrames), o)
	testkit.Must(t, err)
	for name, text := range map[string]string{
		"mark":        "\ufeff" + threeFrames,
		"CRLF":        strings.ReplaceAll(threeFrames, "\n", "\r\n"),
		"blank lines": "\n" + strings.ReplaceAll(threeFrames, "\n", "\n\t\n\n"),
		"no space":    strings.NewReplacer("\n", "", " ", "").Replace(threeFrames),
		"op last":     strings.Replace(threeFrames, `"op": "remove", "id": 7`, `"id": 7, "op": "remove"`, 1),
		"escapes":     strings.Replace(threeFrames, `"remove"`, `"r\u0065move"`, 1),
	} {
		got, err := applyAll(iotest.OneByteReader(strings.NewReader(text)), o)
		if err != nil || got.Hash() != want.Hash() || got.Version() != 3 {
			t.Errorf("%s: the scene differs (error %v)", name, err)
		}
	}
}

func TestReaderPlacesErrors(t *testing.T) {
	// Far enough in that the reader has refilled its buffer.
	long := bareHeader + strings.Repeat(`{"ops": []}`+"\n", 9998)
	for text, want := range map[string]string{
		``:                                      `1:1: it is empty; a scenario must begin`,
		`{"frame": 0}`:                          `1:1: a scenario must begin`,
		`[1]`:                                   `1:1: want an object`,
		`{"new": 1, "scenario": 2}`:             `1:24: /scenario: the version is 2`,
		`{"scenario": 1, "sise": [1, 1]}`:       `1:17: /sise: unknown key "sise"; did you mean "size"?`,
		`{"scenario": 1, "size": [0, 1]}`:       `1:25: /size: the size 0x1 is not positive`,
		`{"scenario": 1, "size": [null, 1]}`:    `1:26: /size/0: null is not allowed`,
		`{"scenario": 1, "frames": 0}`:          `1:27: /frames: want 1 to`,
		`{"scenario": 1, "fps": 0}`:             `1:24: /fps: want at least`,
		`{"scenario": 1, "glyph_slots": 257}`:   `1:32: /glyph_slots: want 1 to 256`,
		`{"scenario": 1, "buffers": ["dept"]}`:  `1:29: /buffers/0: unknown buffer "dept"; did you mean "depth"?`,
		`{"scenario": 1, "mission": "é"} {"x"}`: `1:37: /x: invalid character '}'`,
		bareHeader + `{"ops": [`:                `2:10: /ops: the JSON ends too soon`,
		bareHeader + "{\"ops\": []},\n{}":       `2:12: invalid character ','`,
		bareHeader + "{\"ops\": [\n\n {]}":      `4:3: /ops/0: invalid character ']'`,
		bareHeader + `null`:                     `2:1: null is not allowed`,
		bareHeader + `{"frame":2} {"frame":1}`:  `2:22: /frame: frame 1 comes after frame 2`,
		bareHeader + `{"frame": -1}`:            `2:11: /frame: want a whole number from 0`,
		bareHeader + `{"frame":1,"frame":2}`:    `2:12: /frame: the key "frame" appears twice`,
		bareHeader + `{"expect": "stale_bas"}`:  `2:12: /expect: unknown code "stale_bas"; did you mean "stale_base"?`,
		long + `{"opps": []}`:                   `10000:2: /opps: unknown key "opps"; did you mean "ops"?`,
		long + `{"ops": [}`:                     `10000:10: /ops/0: invalid character '}'`,
	} {
		for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			_, err := applyAll(strings.NewReader(variant), scenario.Options{})
			if err == nil || !strings.HasPrefix(err.Error(), "s.json:"+want) {
				t.Errorf("%q\n got %v\nwant s.json:%s", variant[max(0, len(variant)-60):], err, want)
			}
		}
	}
}

func TestReaderReportsAFailedRead(t *testing.T) {
	in := io.MultiReader(strings.NewReader(bareHeader), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := applyAll(in, scenario.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Error(err)
	}
}

func TestFramesDefaultAndAreCounted(t *testing.T) {
	text := bareHeader + `{} {"frame": 4} {"ops": []} {"frame": 9} {}`
	dir := folderWith(t, map[string]string{"s.json": text, "bare.json": bareHeader})
	r, err := scenario.NewReader(strings.NewReader(text), "s.json", scenario.Options{})
	testkit.Must(t, err)
	var frames []int
	for frame, _, err := r.Read(); err == nil; frame, _, err = r.Read() {
		frames = append(frames, frame)
	}
	if !slices.Equal(frames, []int{0, 4, 4, 9, 9}) {
		t.Error(frames)
	}
	for name, want := range map[string]int{"s.json": 10, "bare.json": 1} {
		if got, err := scenario.CountFrames(filepath.Join(dir, name)); got != want || err != nil {
			t.Errorf("%s: %d, %v; want %d", name, got, err, want)
		}
	}
}

func TestOpenReadsFromFiles(t *testing.T) {
	atlas, err := os.ReadFile(filepath.Join(folderWith(t, nil), "tiles.png"))
	testkit.Must(t, err)
	files := fstest.MapFS{"demo/s.json": {Data: []byte(threeFrames)}, "demo/tiles.png": {Data: atlas}}
	r, err := scenario.Open("demo/s.json", scenario.Options{Files: files})
	testkit.Must(t, err)
	for range 3 {
		_, _, err = r.Read()
		testkit.Must(t, err)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func repeating(t testing.TB, text string) *scenario.Reader {
	t.Helper()
	r, err := scenario.NewReader(io.MultiReader(strings.NewReader(bareHeader), &endless{text: text}), "s.json", scenario.Options{})
	testkit.Must(t, err)
	return r
}

func updateDelta(ops int) string {
	const op = `{"op":"update","id":12345,"position":[0.512345,-1.25,30.0625],"rotation":[0,0.707107,0,0.707107]}`
	return fmt.Sprintf(`{"ops":[%s]}`+"\n", strings.Join(slices.Repeat([]string{op}, ops), ","))
}

func TestReaderMemoryIsFlat(t *testing.T) {
	r := repeating(t, updateDelta(2))
	heapAfter := func(deltas int) int64 {
		for range deltas {
			_, _, err := r.Read()
			testkit.Must(t, err)
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapAfter(100)
	if growth := heapAfter(20_000) - before; growth > 100_000 {
		t.Errorf("the heap grew by %d bytes over 20000 deltas", growth)
	}
	runtime.KeepAlive(r)
}

func TestOversizedDeltaIsRefused(t *testing.T) {
	defer func(old limit.Limit) { limit.MessageBytes = old }(limit.MessageBytes)
	limit.MessageBytes.Max = 1000
	_, _, unending := repeating(t, `[                `).Read()
	_, _, whole := repeating(t, updateDelta(11)).Read()
	for _, err := range []error{unending, whole} {
		if _, ok := errors.AsType[*limit.Error](err); !ok || !strings.HasPrefix(err.Error(), "s.json:2:1: ") {
			t.Error(err)
		}
	}
}

func BenchmarkReadUpdates(b *testing.B) {
	const ops = 1000
	text := updateDelta(ops)
	r := repeating(b, text)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		_, _, err := r.Read()
		testkit.Must(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*ops), "ns/update")
}
