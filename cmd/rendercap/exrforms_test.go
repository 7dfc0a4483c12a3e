package main

import (
	"fmt"
	"image/color"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachFormOfAnEXRLightsTheScene(t *testing.T) {
	ball := writeFile(t, "ball.json", strings.Replace(fmt.Sprintf(mirrorBall, ""), `"metallic": 1, "roughness": 0`, `"metallic": 0, "roughness": 1`, 1))
	const script = "--pattern fill:top=0.1,0.2,0.4:bottom=0.2,0.1,0.05 256x128 3 -d half -o ref.exr --compression dwab -o dwab.exr --compression zip" +
		" --dup --mulc 3 --siappend -o multi.exr" +
		" -i ref.exr --chnames ViewLayer.Combined.R,ViewLayer.Combined.G,ViewLayer.Combined.B -o layered.exr" +
		" -i ref.exr --fill:color=65504,65504,65504 1x1+0+64 -o sun.exr --fill:color=inf,inf,inf 1x1+0+64 -o sun-inf.exr --printstats"
	cmd := exec.CommandContext(t.Context(), "oiiotool", strings.Fields(script)...)
	cmd.Dir = t.TempDir()
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "InfCount: 1 1 1") {
		t.Fatalf("oiiotool: %v\n%s", err, out)
	}
	lit := func(name string) color.NRGBA {
		f := captured(t, ball, "--environment", filepath.Join(cmd.Dir, name+".exr"))
		return color.NRGBAModel.Convert(f.color(t, 0).At(48, 32)).(color.NRGBA)
	}
	ref := lit("ref")
	for name, steps := range map[string]int{"dwab": 1, "multi": 0, "layered": 0} {
		got := lit(name)
		for _, d := range []int{int(got.R) - int(ref.R), int(got.G) - int(ref.G), int(got.B) - int(ref.B)} {
			if max(d, -d) > steps {
				t.Errorf("%s gives %v, want %v", name, got, ref)
			}
		}
	}
	if got, want := lit("sun-inf"), lit("sun"); got != want || got.G < ref.G+50 {
		t.Errorf("an infinite sun gives %v, the largest half %v, and no sun %v", got, want, ref)
	}
}
