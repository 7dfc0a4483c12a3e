package job_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"rendercap/capture"
	"rendercap/capture/check"
	"rendercap/capture/diff"
	"rendercap/capture/layout"
	"rendercap/cmd/internal/job"
	"rendercap/internal/assetfs"
	"rendercap/internal/testkit"
)

// project writes a scenario that names a file of each kind, and returns its folder.
// The model's image takes 1 MiB once decoded, and lies outside the model's folder.
func project(t *testing.T) string {
	var picture, buffer bytes.Buffer
	testkit.Must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 512, 512))))
	testkit.Must(t, binary.Write(&buffer, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1}))
	dir := t.TempDir()
	for name, content := range map[string]string{
		"art/a.png": picture.String(), "m/m.bin": buffer.String(),
		"sky.hdr": "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x00\x80\x00\x80\x00\x80\x00\x80",
		"m/m.gltf": `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
			"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
			"materials":[{"emissiveTexture":{"index":0},"emissiveFactor":[1,1,1]}],"textures":[{"source":0}],"images":[{"uri":"../art/a.png"}],
			"animations":[{"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}],"samplers":[{"input":2,"output":3}]}],
			"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]},
				{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"},
				{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR","min":[0],"max":[1]},
				{"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"}],
			"bufferViews":[{"buffer":0,"byteLength":44}],"buffers":[{"uri":"m.bin","byteLength":44}]}`,
		"s/s.json": `{"scenario":1} {"ops":[{"op":"output","background":[1,0,0,1]},{"op":"texture","asset":1,"image":"../art/a.png"}]}
			{"frame":1,"ops":[]} {"frame":2,"ops":[{"op":"model","id":1,"file":"../m/m.gltf"}]}`,
	} {
		testkit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func flagged(t *testing.T, args ...string) (s job.Settings) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	s.Bind(flags, job.Defaults())
	testkit.Must(t, flags.Parse(append(args, "--validation=off")))
	return s
}

func lit(t *testing.T, dir string, more ...string) job.Settings {
	return flagged(t, append(more, "--size=32x24", "--asset-root="+dir, "--environment="+dir+"/sky.hdr", "--background=0,0,1")...)
}

func shoot(t *testing.T, input string, o job.Options) (string, error) {
	if o.Dir == "" {
		o.Dir = filepath.Join(t.TempDir(), "out")
	}
	if err := o.CheckOutputs([]string{input}); err != nil {
		return "", err
	}
	run, err := job.Start(job.Open(input), o)
	if err == nil {
		_, err = run.Capture(t.Context(), nil)
	}
	return o.Dir, err
}

func mustShoot(t *testing.T, input string, o job.Options) string {
	t.Helper()
	dir, err := shoot(t, input, o)
	testkit.Must(t, err)
	return dir
}

func mustReplay(t *testing.T, dir, input string) {
	t.Helper()
	report, err := diff.Compare(t.Context(), dir, mustShoot(t, input, job.Options{Settings: flagged(t)}), diff.Options{})
	testkit.Must(t, err)
	var text strings.Builder
	testkit.Must(t, report.WriteText(&text))
	if !strings.HasPrefix(text.String(), "identical") {
		t.Errorf("the replay of %s: %s", input, &text)
	}
}

func bundleRule(t *testing.T, dir string) check.Status {
	report, err := check.Path(dir, check.Options{})
	testkit.Must(t, err)
	for _, r := range report.Results {
		if r.Rule == "checksums" {
			return r.Status
		}
	}
	t.Fatal("there is no checksums rule")
	return check.Skip
}

func TestABundleReplaysWithoutTheOriginals(t *testing.T) {
	for input, flags := range map[string][]string{
		"s/s.json": {"--kinds=all", "--eye=0.1,0.2,5"},
		"m/m.gltf": {"--frames=3", "--orbit", "--exposure=0.3", "--export=engine-native", "--export-frames=1-2", "--buffers=color,depth"},
	} {
		dir, moved := project(t), filepath.Join(t.TempDir(), "moved")
		testkit.Must(t, os.Rename(mustShoot(t, filepath.Join(dir, input), job.Options{Settings: lit(t, dir, flags...), Bundle: true}), moved))
		testkit.Must(t, os.RemoveAll(dir))
		mustReplay(t, moved, moved)
		mustReplay(t, moved, mustShoot(t, moved, job.Options{Settings: flagged(t), Bundle: true}))
		index, err := os.ReadFile(filepath.Join(moved, layout.BundlePath))
		if err != nil || bytes.Contains(index, []byte(t.Name())) || bundleRule(t, moved) != check.Pass {
			t.Errorf("%s: %v; the index is %s", input, err, index)
		}
	}
}

func TestABundleIsNotTrusted(t *testing.T) {
	dir := project(t)
	out := mustShoot(t, dir+"/m/m.gltf", job.Options{Settings: lit(t, dir, "--adapter=null"), Bundle: true})
	refused := func(want string) {
		t.Helper()
		if _, err := shoot(t, out, job.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	path := filepath.Join(out, layout.BundlePath)
	index, err := os.ReadFile(path)
	testkit.Must(t, err)
	buffer, err := os.ReadFile(dir + "/m/m.bin")
	testkit.Must(t, err)
	hash := assetfs.Hash(buffer)
	for _, c := range [][3]string{
		{"adapter=null", "adapter=./engine.so", "may not give"},
		{"adapter=null", "asset-root=" + dir, "may not give"},
		{"adapter=null", "module=a=" + dir + "/sky.hdr", "may not give"},
		{"=flag:environment", "=" + dir, "only the files that it holds"},
		{"size=32x24", "size=0x0", "size=0x0"},
		{`"input": "m.gltf"`, `"input": "../art/a.png"`, "not among the files"},
		{`"m.bin"`, `"n.bin"`, "not among the stored files"},
		{hash, "../run.json", "not a SHA-256"},
	} {
		testkit.Must(t, os.WriteFile(path, bytes.Replace(index, []byte(c[0]), []byte(c[1]), 1), 0o666))
		refused(c[2])
	}
	testkit.Must(t, os.WriteFile(path, index, 0o666))
	stored := filepath.Join(out, layout.StoredPath(hash))
	testkit.Must(t, os.WriteFile(stored, make([]byte, len(buffer)), 0o666))
	if refused("damaged"); bundleRule(t, out) != check.Fail {
		t.Error("check passes a damaged bundle")
	}
	testkit.Must(t, os.Remove(stored))
	testkit.Must(t, os.Symlink(dir+"/m/m.bin", stored))
	refused("escapes")
}

func TestResumeMendsABundleAndOverwriteDeletesIt(t *testing.T) {
	dir := project(t)
	input, s := dir+"/s/s.json", lit(t, dir, "--adapter=null")
	out := mustShoot(t, input, job.Options{Settings: s, Bundle: true})
	if _, err := shoot(t, out, job.Options{Dir: out, Overwrite: true}); err == nil {
		t.Error("a bundle was overwritten by its own replay")
	}
	index, _, err := layout.OpenBundle(out)
	testkit.Must(t, err)
	testkit.Must(t, os.Remove(filepath.Join(out, layout.StoredPath(index.Files["../m/m.bin"]))))
	if mustShoot(t, input, job.Options{Settings: s, Dir: out, Resume: true}); bundleRule(t, out) != check.Pass {
		t.Error("the resumed bundle is not whole")
	}
	testkit.Must(t, os.WriteFile(out+"/bundle/notes.txt", nil, 0o666))
	mustShoot(t, input, job.Options{Settings: s, Dir: out, Overwrite: true})
	if left, _ := os.ReadDir(out + "/bundle"); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("overwriting left %v", left)
	}
}

func TestAnInputKnowsTheFilesThatItRead(t *testing.T) {
	dir := project(t)
	testkit.Must(t, os.Rename(dir+"/art/a.png", dir+"/a.png"))
	in := job.Open(dir + "/m/m.gltf")
	if _, err := in.Preload(lit(t, dir), job.Settings{}); err == nil || in.Files.Changed() != nil {
		t.Fatalf("without its image: %v; changed: %v", err, in.Files.Changed())
	}
	testkit.Must(t, os.Rename(dir+"/a.png", dir+"/art/a.png"))
	if got := fmt.Sprint(in.Files.Changed()); got != "["+dir+"/art/a.png]" {
		t.Errorf("changed: %s, of %v", got, in.Files.Paths())
	}
}

// The run is driven as a window drives it.
func TestExcerptsAndRecordingsStoreFilesAsEncoded(t *testing.T) {
	for _, input := range []string{"m/m.gltf", "s/s.json"} {
		dir, out := project(t), t.TempDir()
		bundle := mustShoot(t, filepath.Join(dir, input), job.Options{Settings: lit(t, dir), Bundle: true})
		testkit.Must(t, os.RemoveAll(dir))
		p, err := job.Open(bundle).Preload(flagged(t), job.Settings{})
		testkit.Must(t, err)
		run, err := job.Start(job.Peer{Header: p.Settings.Header()}.Input(), job.Options{Settings: flagged(t), Record: out + "/visit.jsonl"})
		testkit.Must(t, err)
		testkit.Must(t, run.CreateFiles())
		run.LightAs(p)
		source := p.Deltas(run.Renderer.Scene())
		for frame := range 4 {
			d, err := source.Next(frame)
			for ; d != nil; d, err = source.Next(frame) {
				testkit.Must(t, run.Apply(d))
			}
			testkit.Must(t, err)
			result, _, err := run.Draw(false)
			if testkit.Must(t, err); frame == 3 {
				testkit.Must(t, run.Excerpt(result, &p.Content, out+"/shot"))
			}
		}
		p.Close()
		testkit.Must(t, run.Close(nil))
		testkit.Must(t, os.RemoveAll(bundle))
		for _, name := range []string{"/shot.json", "/visit.jsonl"} {
			if text, err := os.ReadFile(out + name); err != nil || len(text) > 4096 || !bytes.Contains(text, []byte(`"op":"environment"`)) {
				t.Errorf("%s has %d bytes: %v", name, len(text), err)
			}
		}
		mustReplay(t, out+"/shot", out+"/shot")
		mustReplay(t, out+"/shot", out+"/shot.json")
		pixels := func(dir string, frame int) string {
			r, err := capture.Open(dir)
			testkit.Must(t, err)
			defer r.Close()
			record, err := r.Record(frame)
			testkit.Must(t, err)
			return record.PixelArtifact.SHA256
		}
		if pixels(out+"/shot", 0) != pixels(mustShoot(t, out+"/visit.jsonl", job.Options{Settings: flagged(t)}), 3) {
			t.Errorf("%s: the recording gives another frame", input)
		}
	}
}
