package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rendercap/internal/testkit"
)

// putBox writes a 16-bit image of a ground, with a box of 4x4 at x.
func putBox(t *testing.T, path string, x int, ground, box uint16) {
	t.Helper()
	m := image.NewGray16(image.Rect(0, 0, 32, 16))
	draw.Draw(m, m.Rect, image.NewUniform(color.Gray16{Y: ground}), image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(x, 4, x+4, 8), image.NewUniform(color.Gray16{Y: box}), image.Point{}, draw.Src)
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, m))
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.Must(t, os.WriteFile(path, file.Bytes(), 0o666))
}

func TestImportNamesTheObjectThatMoved(t *testing.T) {
	t.Parallel()
	names := writeFile(t, "names.json", "\ufeff{\"1\": \"floor\",\r\n\"300\": \"/World/wheel\"}")
	dir := filepath.Dir(names)
	for side, last := range map[string]int{"a": 2, "b": 20} {
		for frame, x := range map[int]int{1001: 2, 1002: 2, 1005: last} {
			putBox(t, fmt.Sprintf("%s/%s/c%d.png", dir, side, frame), x, 0x4040, 0xffff)
			putBox(t, fmt.Sprintf("%s/%s/i%d.png", dir, side, frame), x, 1, 300)
		}
		at := dir + "/" + side
		p := rendercap(t, "import", "--color", at+"/c%04d.png", "--id", at+"/i%d.png", "--depth", at+"/c%d.png", "--names", names, "-o", at+".cap").exits(0)
		mustContain(t, p.stderr.String(), "no frame 1003 to 1004")
	}
	a, b := dir+"/a.cap", dir+"/b.cap"
	rendercap(t, "check", a).exits(0)
	mustContain(t, rendercap(t, "inspect", a, "--pixel", "3,5").exits(0).stdout.String(), `object 300 "/World/wheel" covers 16 pixels`)
	mustContain(t, rendercap(t, "inspect", a).exits(0).stdout.String(), "frame 1001, imported, 32x16\n2 objects\n")
	out := rendercap(t, "diff", a, b, "--html", dir+"/r.html").exits(1).stdout.String()
	mustContain(t, out, "first differs at frame 1005: object 300 (/World/wheel) shows 32 changed pixels\n")
	for _, claim := range []string{"delta", "drift", "floor", "unexplained"} {
		if strings.Contains(out, claim) {
			t.Errorf("the diff claims %q:\n%s", claim, out)
		}
	}

	rendercap(t, "import", "--color", dir+"/a/c%d.png", "-o", a).fails(2, "--overwrite")
	rendercap(t, "import", "--color", a+"/frames/%06d.color.png", "-o", a, "--overwrite").fails(2, "color.png")
	testkit.Must(t, os.WriteFile(dir+"/a/c1002.png", []byte("no image"), 0o666))
	rendercap(t, "import", "--color", dir+"/a/c%d.png", "-o", a, "--overwrite").fails(2, "c1002.png")
	rendercap(t, "check", a).exits(0)
}

func TestImportEqualsTheCaptureOfItsImages(t *testing.T) {
	t.Parallel()
	drawn, out := captured(t, "--frames", "2", "--size", "64x36", "--buffers", "color,id,depth"), string(newFolder(t))
	at := string(drawn) + "/frames/%06d."
	rendercap(t, "import", "--color", at+"color.png", "--id", at+"id.exr", "--depth", at+"depth.exr", "-o", out).exits(0)
	mustContain(t, rendercap(t, "diff", string(drawn), out).exits(0).stdout.String(), "identical: 2 frames; not compared: the scene")
}

func TestDiffPairsFoldersByName(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a, b := dir+"/a", dir+"/b"
	for _, side := range []string{a, b} {
		putBox(t, side+"/ui/menu.png", 2, 0, 0xffff)
		putBox(t, side+"/sky.png", 9, 0, 0xffff)
	}
	mustContain(t, rendercap(t, "diff", a, b).exits(0).stdout.String(), "identical: 2 images")
	putBox(t, b+"/added.png", 2, 0, 0xffff)
	putBox(t, b+"/ui/menu.png", 3, 0, 0xffff)
	out := rendercap(t, "diff", a, b, "--html", dir+"/r.html").exits(1).stdout.String()
	mustContain(t, out, "2 of 3 images", "added.png: the image is only in B", "ui/menu.png: color: 8 pixels")
	mustContain(t, string(readFile(t, dir+"/r.html")), "added.png", `id="pixels-0-0"`, `id="pixels-0-2"`)
	rendercap(t, "diff", a, b, "--tolerance", "ratio=1").exits(1)
	rendercap(t, "diff", t.TempDir(), t.TempDir()).exits(2)
}

func TestSuiteCaseOfImages(t *testing.T) {
	t.Parallel()
	suite := writeFile(t, "suite.json", `{"suite": 1, "cases": [{"name": "shots", "input": "shots"}]}`)
	dir := filepath.Dir(suite)
	test := func(code int, flags ...string) string {
		return rendercap(t, append([]string{"test", suite, "-o", dir + "/results"}, flags...)...).exits(code).stdout.String()
	}
	putBox(t, dir+"/shots/m.png", 2, 0, 0x8080)
	test(0, "--update")
	test(0)
	putBox(t, dir+"/shots/m.png", 2, 0, 0x8081) // the same in 8 bits
	mustContain(t, test(1), "m.png: color: 16 pixels")
	test(0, "--update")
	putBox(t, dir+"/shots/a.png", 9, 0, 0xffff)
	mustContain(t, test(1), "1 of 2 images", "a.png: the image is only in B")
	mustContain(t, string(readFile(t, dir+"/results/report.html")), `id="pixels-0-0"`)
}
