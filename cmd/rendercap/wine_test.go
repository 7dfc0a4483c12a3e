//go:build wine

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"rendercap/capture"
	"rendercap/internal/testkit"
	"rendercap/internal/testkit/xtest"
)

// These tests run the program that `make dist-windows` packed, beside the one for Linux. See tools/wine.sh.

// withWine makes a working folder with a copy of the examples, and returns what runs rendercap.exe.
func withWine(t *testing.T) (exe func(args ...string) *process) {
	root := testkit.Root(t)
	found, _ := filepath.Glob(filepath.Join(root, "dist/windows.tree/*/rendercap.exe"))
	if len(found) != 1 {
		t.Fatal("there is no rendercap.exe; run make test-windows")
	}
	dir := filepath.Join(t.TempDir(), "Müller 模型")
	testkit.Must(t, os.CopyFS(filepath.Join(dir, "é x"), os.DirFS(filepath.Join(root, "examples"))))
	t.Chdir(dir)
	return func(args ...string) *process {
		p := rendercap(t)
		p.Cmd = exec.CommandContext(t.Context(), "wine", slices.Concat(found, args)...)
		p.Stdout, p.Stderr, p.Env = &p.stdout, &p.stderr, os.Environ()
		return p
	}
}

// onZ returns a file's path with its drive, as Wine sees it.
func onZ(t *testing.T, name string) string {
	path, err := filepath.Abs(name)
	testkit.Must(t, err)
	return "Z:" + strings.ReplaceAll(path, "/", `\`)
}

func tool(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, out)
	}
}

func mingw(t *testing.T, args ...string) {
	tool(t, append([]string{"x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror"}, args...)...)
}

func exists(name string) func() bool {
	return func() bool { _, err := os.Stat(name); return err == nil }
}

// withCRLF changes each text file under dir as git does on Windows.
func withCRLF(t *testing.T, dir string) {
	testkit.Must(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		if data := readFile(t, path); utf8.Valid(data) && !bytes.ContainsAny(data, "\x00\r") {
			err = os.WriteFile(path, bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")), 0o600)
		}
		return err
	}))
}

// dracoModel writes a tetrahedron that has no data but Draco's.
func dracoModel(t *testing.T, name string) {
	obj := writeBeside(t, name, "t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
	tool(t, "draco_encoder", "-i", obj, "-o", obj+".drc")
	writeBeside(t, name, filepath.Base(name), fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"extensionsUsed":["KHR_draco_mesh_compression"],"extensionsRequired":["KHR_draco_mesh_compression"],
"buffers":[{"uri":"t.obj.drc","byteLength":%d}],"bufferViews":[{"buffer":0,"byteLength":%[1]d}],
"accessors":[{"type":"VEC3","componentType":5126,"count":4,"min":[0,0,0],"max":[1,1,1]},{"type":"SCALAR","componentType":5123,"count":12}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,
"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}]}]}`, len(readFile(t, obj+".drc"))))
}

// mustMatchLinux compares all but run.json, less the versions and hashes of the two programs.
func mustMatchLinux(t *testing.T, linux, windows folder) {
	t.Helper()
	pairs := []string{windows.run(t).ToolVersion, linux.run(t).ToolVersion}
	for name, hash := range windows.run(t).ModuleHashes {
		pairs = append(pairs, hash, linux.run(t).ModuleHashes[name])
	}
	renamed := newFolder(t)
	for name, data := range windows.files(t) {
		path := filepath.Join(string(renamed), name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		data = []byte(strings.NewReplacer(pairs...).Replace(string(data)))
		testkit.Must(t, os.WriteFile(path, data, 0o600))
		if name != "run.json" && !strings.HasPrefix(name, "frames/") && !bytes.Equal(data, readFile(t, filepath.Join(string(linux), name))) {
			t.Errorf("%s differs", name)
		}
	}
	mustMatchFrames(t, linux, renamed)
}

var tiny = []string{"--size", "96x64", "--validation", "off"}

func TestWineCapturesTheBytesOfLinux(t *testing.T) {
	exe := withWine(t)
	dracoModel(t, "é x/draco.gltf")
	// Debian has no glslc.exe, so the two share a cache, in which rendercap.exe finds what glslc has made.
	caches, _ := filepath.Glob(os.Getenv("WINEPREFIX") + "/drive_c/users/*/AppData/Local")
	if len(caches) == 0 {
		t.Fatal("WINEPREFIX has no user")
	}
	for i, args := range [][]string{
		{"é x/demo.json", "--aa", "taa", "--buffers", "color,hdr,depth,normal,motion,id", "--kinds", "all", "--bundle"},
		{"é x/cart/good.json", "--aa", "msaa", "--shadows", "--bundle"},
		{"é x/cart/cart.gltf", "--orbit", "--shader", "é x/shaders/toon.glsl", "--post", "é x/shaders/bloom.glsl", "--bundle"},
		{"é x/mixed-regime.json", "--export", "engine-native"},
		{"é x/rejected-delta.json"},
		{"é x/draco.gltf"},
	} {
		linux, windows := fmt.Sprint("linux", i), fmt.Sprint("windows", i)
		args = slices.Concat([]string{"capture"}, args, tiny, []string{"--frames", "3", "--overwrite"})
		rendercap(t, append(args, "-o", linux)...).with("XDG_CACHE_HOME=" + caches[0]).exits(0)
		for n := range args {
			args[n] = strings.ReplaceAll(args[n], "/", `\`)
		}
		exe(append(args, "-o", windows)...).exits(0)
		args[1] = onZ(t, strings.ReplaceAll(args[1], `\`, "/"))
		exe(append(args, "-o", onZ(t, windows))...).exits(0)
		mustMatchLinux(t, folder(linux), folder(windows))
		for name, data := range folder(windows).files(t) {
			if bytes.Contains(data, []byte("Müller")) {
				t.Errorf("%s: %s holds a path of the host", args[1], name)
			}
		}

		withCRLF(t, linux)
		mustContain(t, exe("diff", linux, windows).exits(0).stdout.String(), "identical")
		exe("check", linux).exits(0)
		if slices.Contains(args, "--bundle") {
			exe("capture", linux, "-o", "again", "--overwrite", "--validation", "off").exits(0)
			withCRLF(t, windows)
			mustContain(t, rendercap(t, "diff", windows, "again").exits(0).stdout.String(), "identical")
		}
	}
}

func TestWineExplainsAsLinuxDoes(t *testing.T) {
	exe := withWine(t)
	for _, name := range []string{"good", "bad"} {
		exe(append([]string{"capture", `é x\cart\` + name + ".json", "-o", name}, tiny...)...).exits(0)
	}
	exe("import", "--color", onZ(t, "good/frames/%06d.color.png"), "--id", `good\frames\%06d.id.exr`, "-o", "windows").exits(0)
	rendercap(t, "import", "--color", "good/frames/%06d.color.png", "--id", "good/frames/%06d.id.exr", "-o", "linux").exits(0)
	mustMatchLinux(t, "linux", "windows")
	for _, c := range []struct {
		args []string
		code int
		word string
	}{
		{[]string{"diff", "good", "bad", "--html", "report.html"}, 1, "front wheel"},
		{append([]string{"bisect", "é x/cart/good.json", "é x/cart/bad.json"}, tiny...), 1, "delta 2"},
		{[]string{"inspect", "good", "--pixel", "48,32"}, 0, "color"},
		{[]string{"check", "good"}, 0, "0 failed"},
	} {
		got, want := exe(c.args...).exits(c.code).stdout.String(), rendercap(t, c.args...).exits(c.code).stdout.String()
		if mustContain(t, got, c.word); strings.ReplaceAll(got, `\`, "/") != want {
			t.Errorf("%s says\n%s\nand on Linux\n%s", c.args[0], got, want)
		}
	}
}

func TestWineSharesBaselinesWithLinux(t *testing.T) {
	exe := withWine(t)
	suite := writeBeside(t, "é x/s.json", "s.json", `{"suite": 1, "defaults": {"flags": ["--size", "96x64", "--frames", "6"]},
"cases": [{"name": "cart", "input": "cart/good.json"}, {"name": "tiles", "input": "tiles-and-text.json"}]}`)
	test := func(args ...string) []string { return append([]string{"test", suite, "--validation", "off"}, args...) }
	rendercap(t, test("--update")...).exits(0)
	withCRLF(t, "é x")
	mustContain(t, exe(test()...).exits(0).stdout.String(), "2 passed")

	testkit.Must(t, os.Rename("é x/cart/bad.json", "é x/cart/good.json"))
	mustContain(t, exe(test()...).exits(1).stdout.String(), "front wheel", `"é x/s.json"`)
	exe(test("--update")...).exits(0)
	mustContain(t, rendercap(t, test()...).exits(0).stdout.String(), "2 passed")
	if left, _ := filepath.Glob("é x/baselines/.*[^s]"); left != nil {
		t.Errorf("the update left %v", left)
	}

	writeBeside(t, suite, "s.json", `{"suite": 1, "cases": [{"name": "nul", "input": "demo.json"}]}`)
	exe(test("--update")...).fails(2, "/cases/0/name", "device")
}

func TestWineLoadsADLL(t *testing.T) {
	include := "-I" + filepath.Join(testkit.Root(t), "adapter/native")
	exe := withWine(t)
	mingw(t, "-shared", include, "-o", "flät.dll", "é x/adapter/flat.c")
	tool(t, "cc", "-shared", "-fPIC", include, "-o", "flät.so", "é x/adapter/flat.c", "-lm")
	exe("capture", `é x\moving-quad.json`, "-o", "windows", "--adapter", "flät.dll").exits(0)
	rendercap(t, "capture", "é x/moving-quad.json", "-o", "linux", "--adapter", "flät.so").exits(0)
	mustMatchLinux(t, "linux", "windows")
	exe("check", "--adapter", filepath.ToSlash(onZ(t, "flät.dll"))).exits(0)
	exe("capture", "-o", "none", "--adapter", "flät.so").fails(4, "flät.so", "not a DLL")
}

func TestWineServes(t *testing.T) {
	exe := withWine(t)
	const session = `{"type":"hello","protocol":1}` + "\r\n" + `{"ops":[{"op":"mesh","asset":1,"shape":"cube"},{"op":"spawn","id":7,"mesh":1}]}
{"type":"frame","capture":true,"pixels":["color","id"]}`
	var pixels [2]string
	for i, p := range []*process{exe(append([]string{"serve", "-o", "windows"}, tiny...)...), rendercap(t, append([]string{"serve", "-o", "linux"}, tiny...)...)} {
		p.Stdin = strings.NewReader(session)
		_, answer, _ := strings.Cut(p.exits(0).stdout.String(), `"pixels"`)
		_, pixels[i], _ = strings.Cut(answer, "\n")
	}
	if len(pixels[0]) != 2*4*96*64 || pixels[0] != pixels[1] {
		t.Errorf("got %d bytes of pixels, which are not the %d of Linux", len(pixels[0]), len(pixels[1]))
	}
	mustMatchLinux(t, "linux", "windows")

	p := exe(append([]string{"serve"}, tiny...)...)
	p.Stdin = strings.NewReader(`{"type":"hello","protocol":1} {"type":"share"} {"type":"share","memory":"device"}`)
	if said := p.exits(0).stdout.String(); strings.Count(said, "shared frames need Linux") != 2 {
		t.Errorf("got %s", said)
	}
	exe("run", "-o", "none", "--", "vkcube").fails(4, "rendercap run works only on Linux")
	folder("none").mustNotExist(t)
}

func TestWineShowsAWindowAndBenches(t *testing.T) {
	exe := withWine(t)
	exe(append([]string{"view", `é x\cart\cart.gltf`, "--frames", "3", "--record", "visit.jsonl"}, tiny...)...).exits(0)
	rendercap(t, "capture", "visit.jsonl", "-o", "visit").exits(0)
	bench := append([]string{"bench", `é x\moving-quad.json`, "--warmup", "1", "--frames", "3", "--json"}, tiny...)
	mustContain(t, exe(bench...).exits(0).stdout.String(), "p99", `"moving-quad.json"`)
	// Frames this short take no time by Go's own clock.
	quick := []string{"bench", "--workload", "triangles", "--scale", "10", "--adapter", "null", "--frames", "50", "--json"}
	var report struct {
		Latency struct {
			P50 float64 `json:"p50"`
		} `json:"latency_ms"`
	}
	testkit.Must(t, json.Unmarshal([]byte(exe(quick...).exits(0).stdout.String()), &report))
	if report.Latency.P50 <= 0 {
		t.Errorf("got %+v", report)
	}
}

func TestWineLocksAndStopsAtCtrlC(t *testing.T) {
	exe := withWine(t)
	args := append([]string{"capture", "-o", "out", "--frames", "100000"}, tiny...)
	first := exe(args...)
	testkit.Must(t, first.Start())
	xtest.Eventually(t, "a frame", exists(folder("out").path(1, "json")))
	exe("capture", "-o", onZ(t, "OUT"), "--overwrite", "--validation", "off").fails(2, "another run is writing")
	testkit.Must(t, first.Process.Signal(syscall.SIGINT)) // Wine makes Ctrl-C of it
	first.exits(130)
	if run := readJSON[capture.Run](t, "out/run.json"); run.Complete || len(run.Frames) < 2 {
		t.Errorf("the run is complete: %t, with %d frames", run.Complete, len(run.Frames))
	}
	mustContain(t, exe("check", "out").exits(1).stdout.String(), "the run ended early: interrupted", "pass  checksums", "pass  pixel-hashes")

	killed := exe(append(args, "--resume")...)
	next := len(folder("out").run(t).Frames)
	testkit.Must(t, killed.Start())
	xtest.Eventually(t, "a further frame", exists(folder("out").path(next, "json")))
	testkit.Must(t, killed.Process.Kill())
	killed.exits(-1)
	exe(append([]string{"capture", "-o", "out", "--overwrite", "--frames", "1", "--determinism"}, tiny...)...).exits(0)
	if exists(folder("out").path(1, "json"))() {
		t.Error("the old frames are still there")
	}
}

func TestWineEndsAChildWithItsParent(t *testing.T) {
	source, err := filepath.Abs("testdata/wine/ffmpeg.c")
	testkit.Must(t, err)
	exe, programs := withWine(t), t.TempDir()
	mingw(t, "-municode", "-o", filepath.Join(programs, "ffmpeg.exe"), source)
	video := func(name string) *process {
		return exe(append([]string{"capture", "-o", "out", "--overwrite", "--frames", "2", "--video", name}, tiny...)...).with("WINEPATH=" + onZ(t, programs))
	}
	video("vidéo.mp4").exits(0)
	if got := string(readFile(t, "vidéo.mp4")); !strings.HasPrefix(got, fmt.Sprint(2*4*96*64)) {
		t.Errorf("ffmpeg was given %s bytes", got)
	}

	running := func() bool {
		lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return slices.ContainsFunc(lines, func(name string) bool {
			line, _ := os.ReadFile(name) // the process may have gone
			return bytes.Contains(line, []byte("stalled.mp4.")) && bytes.Contains(line, []byte("ffmpeg"))
		})
	}
	p := video("stalled.mp4").with("STALL=stalled")
	testkit.Must(t, p.Start())
	xtest.Eventually(t, "ffmpeg", func() bool { return exists("stalled")() && running() })
	testkit.Must(t, p.Process.Kill())
	xtest.Eventually(t, "ffmpeg's end", func() bool { return !running() })
	p.exits(-1)
}
