package job

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/internal/testkit"
	"rendercap/scene/scenario"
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
			Frames: new(9), FPS: new(24.0), Orbit: new(true),
		}, nil
	}}
	// The flags repeat default values, which must still count as given.
	got := resolve(t, in, "--frames 1 --orbit=false --module a=new --background 0,0.5,1")
	want := Defaults()
	want.FPS, want.Mission, want.Background = new(24.0), new("level"), &mgl32.Vec4{0, 0.5, 1, 1}
	want.Modules, want.fixed = map[string]string{"a": "new"}, []string{"background"}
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

// A field that is added to Settings must get a row.
func TestEveryFieldHasARow(t *testing.T) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		rows := 0
		for _, row := range table {
			if row.names(f.Name) {
				rows++
			}
		}
		if f.IsExported() && !f.Anonymous && rows != 1 {
			t.Errorf("%s has %d rows, want 1", f.Name, rows)
		}
	}
}

func TestAHeaderSurvivesTheSettings(t *testing.T) {
	want := scenario.Header{
		Version: 1, Size: &[2]int{3, 4}, FPS: new(30.0), Time: new(1.0), Background: &mgl32.Vec4{0, 0, 1, 1},
		Tonemap: new("none"), Exposure: new(float32(-1)), AA: new("msaa"), Buffers: []string{},
		GamePart: new("part2"), Mission: new("a/b"), GlyphSlots: new(2),
	}
	s, err := headerSettings(want)
	testkit.Must(t, err)
	if got := s.Over(Defaults()).Header(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFlagForAListOfFilesRepeats(t *testing.T) {
	var files *[]string
	for _, path := range []string{"a", "b"} {
		testkit.Must(t, text().set(reflect.ValueOf(&files).Elem(), path))
	}
	if !slices.Equal(*files, []string{"a", "b"}) {
		t.Errorf("got %q", *files)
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
