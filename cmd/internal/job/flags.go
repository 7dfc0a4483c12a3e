package job

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/pflag"

	"rendercap/adapter"
	"rendercap/capture/enginenative"
	"rendercap/capture/layout"
	"rendercap/capture/store"
	"rendercap/internal/limit"
	"rendercap/internal/words"
	"rendercap/renderer"
	"rendercap/scene"
)

// Bind adds the rendering flags to fs. Parsing sets only the fields whose flags
// are given. Help shows the values of defaults.
func (s *Settings) Bind(fs *pflag.FlagSet, defaults Settings) {
	d := defaults
	bind(fs, "size", "image size in pixels, as `WxH`", &s.Size, d.Size, parseSize)
	bind(fs, "frames", "render `N` frames", &s.Frames, d.Frames, upTo(store.MaxFrames))
	bind(fs, "fps", "`F` frames to a second of scene time", &s.FPS, d.FPS, between(0.001, 1e6))
	bind(fs, "time", "the time of frame 0, in `SECONDS`", &s.Time, d.Time, between(0.0, 1e9))
	bind(fs, "animation", "loop the model's animation `NAME_OR_INDEX`, or none (default: the first)", &s.Animation, d.Animation, parseText)

	bind(fs, "eye", "camera position `X,Y,Z` in metres (default: framed from the bounds)", &s.Eye, d.Eye, parsePoint)
	bind(fs, "target", "the point `X,Y,Z` looked at (default: the centre of the bounds)", &s.Target, d.Target, parsePoint)
	bind(fs, "fov", "vertical field of view in `DEGREES` (default 45)", &s.FOV, d.FOV, between[float32](0.01, 179))
	bind(fs, "camera", "use the model's camera `NAME_OR_INDEX`", &s.Camera, d.Camera, parseText)
	bind(fs, "orbit", "circle the scene once over the run", &s.Orbit, d.Orbit, strconv.ParseBool)
	fs.Lookup("orbit").NoOptDefVal = "true"

	bind(fs, "buffers", "`LIST` of "+words.List(adapter.AllBuffers.Names(), "and")+", or none", &s.Buffers, d.Buffers, adapter.ParseBuffers)
	bind(fs, "tonemap", "tone `CURVE`: none or neutral", &s.Tonemap, d.Tonemap, oneOf(adapter.TonemapNone, adapter.TonemapNeutral))
	bind(fs, "background", "linear colour `R,G,B[,A]`", &s.Background, d.Background, parseColor)
	bind(fs, "exposure", "brighten by `STOPS` before the tone curve", &s.Exposure, d.Exposure, between[float32](-64, 64))
	bind(fs, "aa", "smooth edges by `METHOD`: none, msaa or taa", &s.AA, d.AA, oneOf(adapter.AANone, adapter.AAMSAA, adapter.AATAA))
	bind(fs, "environment", "light with the .hdr or .exr panorama `FILE`, studio or none (default studio)", &s.Environment, d.Environment, parseText)
	bind(fs, "kinds", "also record a `LIST` of frame-trace, animation-pose and fx-lifecycle, or all", &s.Kinds, d.Kinds, layout.ParseKinds)

	bind(fs, "export", "also write the buffers of TAA in `FORMAT`: engine-native; implies --aa taa", &s.Export, d.Export, oneOf(enginenative.Name))
	bind(fs, "export-frames", "export a `LIST` of frames, such as 5,10-20 (default: all that have history)", &s.ExportFrames, d.ExportFrames, enginenative.ParseFrameSet)
	bind(fs, "reference", "add an `N`-sample reference and its variance to each exported frame", &s.Reference, d.Reference, upTo(renderer.MaxReference))

	bind(fs, "adapter", "the `ENGINE` that draws: "+strings.Join(Adapters(), ", ")+" or a library's path", &s.Adapter, d.Adapter, parseText)
	bind(fs, "input-script", "the player input that the debug adapter gives serve, as a JSON `FILE`", &s.InputScript, d.InputScript, parseText)
	bind(fs, "device", "device `NAME_OR_INDEX`, as doctor lists them (default: the best)", &s.Device, d.Device, parseText)
	bind(fs, "validation", "validation `MODE`: auto, on or off", &s.Validation, d.Validation,
		oneOf(adapter.ValidationAuto, adapter.ValidationOn, adapter.ValidationOff))
	bind(fs, "glyph-slots", "keep up to `N` glyph banks resident", &s.GlyphSlots, d.GlyphSlots, upTo(scene.MaxGlyphSlots))

	bind(fs, "game-part", "the records' game_part, a `PART`: part1 or part2", &s.GamePart, d.GamePart, oneOf("part1", "part2"))
	bind(fs, "mission", "the records' mission `NAME` (default: the input's base name)", &s.Mission, d.Mission, parseText)
	fs.Func("module", "add a file's SHA-256 to module_hashes, as `NAME=FILE`; repeatable", s.addModule)
	bind(fs, "asset-root", "let the input name any file under `DIR`, which must hold it too (default: its own folder)", &s.AssetRoot, d.AssetRoot, parseText)
}

// optional is a flag that leaves its field nil until it is given.
type optional[T any] struct {
	field **T
	parse func(string) (T, error)
}

func bind[T any](fs *pflag.FlagSet, name, usage string, field **T, fallback *T, parse func(string) (T, error)) {
	fs.VarPF(optional[T]{field, parse}, name, "", usage).DefValue = optional[T]{field: &fallback}.String()
}

func (o optional[T]) Set(text string) error {
	v, err := o.parse(text)
	if err == nil {
		*o.field = &v
	}
	return err
}

// String returns the form that Set reads; it is empty for nil and for false.
func (o optional[T]) String() string {
	if *o.field == nil {
		return ""
	}
	switch v := any(**o.field).(type) {
	case bool:
		if !v {
			return ""
		}
	case Size:
		return fmt.Sprintf("%dx%d", v[0], v[1])
	case mgl32.Vec3, mgl32.Vec4:
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(v), "[]"), " ", ",")
	}
	return fmt.Sprint(**o.field)
}

func (optional[T]) Type() string { return fmt.Sprintf("%T", *new(T)) }

func (s *Settings) addModule(text string) error {
	name, path, _ := strings.Cut(text, "=")
	if name == "" || path == "" {
		return errors.New("want NAME=FILE")
	}
	if _, twice := s.Modules[name]; twice {
		return fmt.Errorf("the module %s is given twice", name)
	}
	if s.Modules == nil {
		s.Modules = map[string]string{}
	}
	s.Modules[name] = path
	return nil
}

func parseText(text string) (string, error) {
	if text == "" {
		return "", errors.New("it must not be empty")
	}
	return text, nil
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(choices, T(text)) {
			return "", fmt.Errorf("want one of %v", choices)
		}
		return T(text), nil
	}
}

func between[T float32 | float64](low, high T) func(string) (T, error) {
	return func(text string) (T, error) {
		v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if inside := T(v) >= low && T(v) <= high; err != nil || !inside {
			return 0, fmt.Errorf("want a number from %v to %v", low, high)
		}
		return T(v), nil
	}
}

func upTo(most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return 0, fmt.Errorf("want a whole number from 1 to %d", most)
		}
		return n, nil
	}
}

func parseSize(text string) (Size, error) {
	w, h, _ := strings.Cut(strings.ToLower(text), "x")
	width, widthErr := strconv.Atoi(w)
	height, heightErr := strconv.Atoi(h)
	if widthErr != nil || heightErr != nil {
		return Size{}, errors.New("want WxH, such as 1280x720")
	}
	return Size{width, height}, limit.Image(width, height)
}

// parseList reads finite numbers between commas, or returns nil.
func parseList(text string) []float32 {
	var list []float32
	for part := range strings.SplitSeq(text, ",") {
		v, err := between[float32](-math.MaxFloat32, math.MaxFloat32)(part)
		if err != nil {
			return nil
		}
		list = append(list, v)
	}
	return list
}

func parsePoint(text string) (mgl32.Vec3, error) {
	list := parseList(text)
	if len(list) != 3 {
		return mgl32.Vec3{}, errors.New("want three finite numbers, X,Y,Z")
	}
	return mgl32.Vec3(list), nil
}

func parseColor(text string) (mgl32.Vec4, error) {
	list := parseList(text)
	if len(list) == 3 {
		list = append(list, 1)
	}
	if len(list) != 4 || slices.Min(list) < 0 || slices.Max(list) > 1 {
		return mgl32.Vec4{}, errors.New("want R,G,B or R,G,B,A, each from 0 to 1")
	}
	return mgl32.Vec4(list), nil
}
