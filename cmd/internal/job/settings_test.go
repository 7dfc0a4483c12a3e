package job

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/internal/testkit"
)

func parse(line string) (Settings, error) {
	var s Settings
	fs := pflag.NewFlagSet("test", pflag.ContinueOnError)
	s.Bind(fs, Defaults())
	err := fs.Parse(strings.Fields(line))
	return s, err
}

func resolve(t *testing.T, in *Input, line string) Settings {
	t.Helper()
	given, err := parse(line)
	testkit.Must(t, err)
	s, err := in.Resolve(given)
	testkit.Must(t, err)
	return s
}

func TestFlagsBeatTheHeaderWhichBeatsTheDefaults(t *testing.T) {
	in := &Input{Name: "level", Header: func(Settings) (Settings, error) {
		return Settings{
			Frames: new(9), FPS: new(24.0), Orbit: new(true), Modules: map[string]string{"a": "old", "b": "kept"},
		}, nil
	}}
	// The flags repeat default values, which must still count as given.
	got := resolve(t, in, "--frames 1 --orbit=false --module a=new --background 0,0.5,1")
	want := Defaults()
	want.FPS, want.Mission, want.Background = new(24.0), new("level"), &mgl32.Vec4{0, 0.5, 1, 1}
	want.Modules, want.fixed = map[string]string{"a": "new", "b": "kept"}, &fixed{}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestExportImpliesTAAAndPicksFrames(t *testing.T) {
	in := &Input{Header: func(Settings) (Settings, error) { return Settings{AA: new(adapter.AAMSAA)}, nil }}
	s := resolve(t, in, "--export engine-native --frames 6 --export-frames 5,1-3,2")
	o := s.options()
	if o.AA != adapter.AATAA || !o.Export || s.ExportFrames.String() != "5,1-3,2" {
		t.Errorf("got %+v for frames %s", o, s.ExportFrames)
	}
	for frame, want := range []bool{false, true, true, true, false, true} {
		if o.ExportFrames(frame) != want {
			t.Errorf("frame %d: want exported to be %t", frame, want)
		}
	}
}

// A field that is added to Settings must get a flag and a line in Over.
func TestEveryFieldHasAFlagAndIsLayered(t *testing.T) {
	all, err := parse("--size 3x4 --frames 2 --fps 30 --time 1 --eye -1,2,3 --target 0,0,0 --fov 30 --camera c --orbit " +
		"--buffers depth --tonemap none --background 0,0,0,0 --exposure -1 --adapter a --input-script i --device d --validation off " +
		"--game-part part2 --mission m --module n=f --asset-root r --glyph-slots 2 " +
		"--aa msaa --animation a --environment e --kinds frame-trace --export engine-native --export-frames 1 --reference 4")
	testkit.Must(t, err)
	all.fixed = fixedBy(all)
	for field, value := range reflect.ValueOf(all).Fields() {
		if value.IsZero() {
			t.Errorf("no flag set %s", field.Name)
		}
	}
	if !reflect.DeepEqual(all.Over(Defaults()), all) || !reflect.DeepEqual(Settings{}.Over(all), all) {
		t.Error("Over lost a field")
	}
}

func TestBadFlagsAreRefusedByName(t *testing.T) {
	for _, line := range []string{
		"--size 0x4", "--size 4", "--size 99999x1", "--frames 0", "--frames 1.5", "--fps 0", "--fps NaN", "--time -1",
		"--eye 1,2", "--eye 1,2,1e99", "--target a,b,c", "--fov 180", "--buffers colour", "--tonemap aces",
		"--background 2,0,0", "--background 1", "--exposure Inf", "--validation maybe", "--game-part part3",
		"--module file", "--module a=x --module a=y", "--mission=", "--glyph-slots 0", "--glyph-slots 257",
		"--aa fxaa", "--kinds trace", "--animation=", "--environment=",
		"--export exr", "--export engine-native --frames 1", "--aa msaa --export engine-native", "--reference 4", "--reference 0",
		"--export-frames 1", "--export-frames=", "--export-frames 1,,2", "--export-frames -1", "--export-frames 3-2", "--export-frames 1-2-3",
		"--export-frames 1-4 --export engine-native --frames 4",
		"--orbit --eye 1,1,1", "--orbit --camera 0", "--camera 0 --target 1,1,1",
	} {
		s, err := parse(line)
		if err == nil {
			_, err = Demo().Resolve(s)
		}
		if flag := strings.TrimSuffix(strings.Fields(line)[0], "="); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: got %v, want an error that names %s", line, err, flag)
		}
	}
}
