package check

import (
	"fmt"
	"slices"
	"strings"

	"rendercap/capture/check/internal/export"
	"rendercap/capture/enginenative"
	"rendercap/internal/assetfs"
	"rendercap/internal/floats"
)

const noBuffers = "no buffer could be read"

var exportRules = []rule[*exported]{
	{name: "manifest", end: manifestIsWhole, pass: "the manifest has all that dsfb-computer-graphics needs", fail: "dsfb-computer-graphics would refuse the manifest"},
	{
		name: "engine", end: engineIsReal, idle: "the manifest names no source",
		pass: "the source is a real engine", fail: "dsfb-computer-graphics would report the capture as missing",
	},
	{
		name: "metadata", step: func(e *exported, t *tally) { e.report(t, e.MetadataFaults) }, idle: noFrames,
		pass: "each frame's metadata is whole", fail: "dsfb-computer-graphics would refuse some metadata",
	},
	{name: "buffers", step: buffersLoad, idle: noFrames, pass: "every buffer loads, at its frame's size", fail: "a buffer is missing or would be refused"},
	{
		name: "color-range", step: colorInRange, idle: `normalization.color says neither "linear RGB" nor "[0,1]"`,
		pass: "colour is within 0 to 1, as declared", fail: "colour is outside the range that normalization.color implies",
	},
	{name: "color-finite", step: colorIsFinite, idle: noBuffers, pass: "colour is finite", fail: "some colour is NaN or infinite"},
	{name: "depth-finite", step: depthIsFinite, idle: noBuffers, pass: "depth is finite", fail: "some depth is NaN or infinite"},
	{name: "motion-range", step: motionInRange, idle: noBuffers, pass: "motion is finite and within 4 frame sizes", fail: "some motion is not finite or is too long"},
	{
		name: "normals", step: normalsHaveLength, idle: `normalization.normals does not say "unit"`,
		pass: "every normal has a direction", fail: "some normals are zero or not finite",
	},
	{
		name: "motion-cameras", step: motionFitsCameras, idle: "no frame with history shows still geometry",
		pass: "still geometry moves as depth and the cameras say", fail: "motion disagrees with depth and the cameras",
	},
	{
		name: "motion-trails", step: motionFitsTrails, idle: "no object crosses a still background",
		pass: "objects' motion points to where they were", fail: "objects' motion points the wrong way",
	},
	{
		name: "history", step: historyLinesUp, idle: "too little detail moves to tell",
		pass: "history lines up with the current frame", fail: "history does not line up with the current frame",
	},
	{name: "mixed-regime", step: measureRegime, end: reportRegime, idle: "needs finite colour and history"},
}

// exported is an engine-native export being read, a frame at a time.
type exported struct {
	manifest *export.Manifest
	err      error // why the manifest could not be decoded
	*export.Frame

	// best is the frame that comes nearest to a mixed regime, or is furthest into one.
	best            export.Regime
	bestLabel       string
	measured, mixed int
}

// judgeExport judges an engine-native export, from any engine, by its manifest.
// Files outside the manifest's folder are faults unless allowOutside is set. The
// error is for a manifest that cannot be opened.
func judgeExport(path string, allowOutside bool) (*Report, error) {
	data, err := assetfs.ReadFile(path, "")
	if err != nil {
		return nil, err
	}
	e := new(exported)
	e.manifest, e.err = export.Parse(path, data, allowOutside)
	return &Report{Subject: path, Kind: "export", Results: judge(exportRules, e, e.walk)}, nil
}

func (e *exported) walk(step func()) {
	if e.err != nil {
		return
	}
	for _, c := range e.manifest.Frames() {
		if c.Label != nil && c.Buffers != nil {
			e.Frame = e.manifest.Load(c)
			step()
			e.Frame = nil
		}
	}
}

func manifestIsWhole(e *exported, t *tally) {
	if t.require(e.err == nil, "%v", e.err); e.err == nil {
		for _, err := range e.manifest.Faults() {
			t.failf("%v", err)
		}
	}
}

func engineIsReal(e *exported, t *tally) {
	if kind := e.manifest.Source.Kind; kind != nil {
		t.require(*kind == enginenative.SourceKind, "source.kind is %q, not %q", *kind, enginenative.SourceKind)
	}
	if engine := e.manifest.Source.EngineType; engine != nil {
		t.require(*engine != "pending", `source.engine_type is "pending"`)
	}
}

func (e *exported) report(t *tally, faults []error) {
	t.judged = true
	for _, err := range faults {
		t.failf("%s: %v", e.Label, err)
	}
}

func buffersLoad(e *exported, t *tally) {
	e.report(t, e.BufferFaults)
	t.missed(e.Unread)
}

// has reports whether all the buffers were read, and notes it if not.
func (e *exported) has(t *tally, buffers ...*export.Image) bool {
	for _, b := range buffers {
		if b == nil {
			t.missed("a buffer of " + e.Label + " could not be read")
			return false
		}
	}
	return true
}

func (e *exported) note(t *tally, f export.Finding) {
	if f.Sound || f.Fault != "" {
		t.require(f.Sound, "%s: %s", e.Label, f.Fault)
	}
}

func motionFitsCameras(e *exported, t *tally) {
	if !e.has(t, e.Motion, e.Depth) || e.HistoryReset {
		return
	}
	if keys := e.Lacks(); keys != nil {
		t.missed("the metadata lacks " + strings.Join(keys, ", "))
		return
	}
	e.note(t, e.CameraMotion())
}

func motionFitsTrails(e *exported, t *tally) {
	if e.has(t, e.Motion, e.Depth, e.HistoryDepth) {
		e.note(t, e.Trails())
	}
}

func historyLinesUp(e *exported, t *tally) {
	if e.has(t, e.Motion, e.Color, e.HistoryColor, e.Depth, e.HistoryDepth, e.Normals, e.HistoryNormals) && !e.HistoryReset {
		e.note(t, e.Alignment())
	}
}

func measureRegime(e *exported, _ *tally) {
	if e.Color == nil || e.HistoryColor == nil || !floats.Finite(e.Color.Data) || !floats.Finite(e.HistoryColor.Data) ||
		e.Reference != nil && !floats.Finite(e.Reference.Data) {
		return
	}
	r := e.Regime()
	if e.measured++; e.measured == 1 || r.Margin() > e.best.Margin() {
		e.best, e.bestLabel = r, e.Label
	}
	if r.Margin() >= 1 {
		e.mixed++
	}
}

// reportRegime never fails: most scenes are not meant to be a mixed regime.
func reportRegime(e *exported, t *tally) {
	ratios := fmt.Sprintf("at best (%s), gradient %.2fx (needs %g) and variance %.2fx (needs %g) in a region of %d pixels",
		e.bestLabel, e.best.Gradient, export.GradientRatio, e.best.Variance, export.VarianceRatio, e.best.Pixels)
	if e.mixed > 0 {
		t.judged, t.measure = true, fmt.Sprintf("confirmed in %d of %d frames: %s", e.mixed, e.measured, ratios)
	} else if e.measured > 0 {
		t.missed("the ratios do not hold: " + ratios)
	}
}

// each requires something of every pixel of a buffer, and names the first at fault.
func (e *exported) each(t *tally, name string, m *export.Image, ok func(pixel []float32) bool) {
	if !e.has(t, m) {
		return
	}
	t.judged = true
	for i := range m.Width * m.Height {
		if pixel := m.Data[i*m.Channels:][:m.Channels]; !ok(pixel) {
			t.failf("%s: %s is %v at (%d, %d)", e.Label, name, pixel, i%m.Width, i/m.Width)
			return
		}
	}
}

// says reports whether a normalization string has the words that turn on one of
// the consumer's checks.
func says(text *string, words string) bool { return text != nil && strings.Contains(*text, words) }

func colorInRange(e *exported, t *tally) {
	if text := e.manifest.Normalization.Color; says(text, "linear RGB") || says(text, "[0,1]") {
		e.each(t, "current_color", e.Color, func(c []float32) bool { return slices.Min(c) >= -0.01 && slices.Max(c) <= 1.01 })
	}
}

func colorIsFinite(e *exported, t *tally) {
	e.each(t, "current_color", e.Color, floats.Finite)
	e.each(t, "history_color", e.HistoryColor, floats.Finite)
	if e.Reference != nil {
		e.each(t, "the reference", e.Reference, floats.Finite)
	}
	for _, m := range e.Scaled {
		if m != nil {
			e.each(t, "the scaled reference", m, floats.Finite)
		}
	}
	if e.Variance != nil {
		e.each(t, "optional_variance", e.Variance, floats.Finite)
	}
}

func depthIsFinite(e *exported, t *tally) {
	e.each(t, "current_depth", e.Depth, floats.Finite)
	e.each(t, "history_depth", e.HistoryDepth, floats.Finite)
}

func motionInRange(e *exported, t *tally) {
	e.each(t, "motion_vectors", e.Motion, func(m []float32) bool {
		return max(m[0], -m[0]) <= float32(4*e.Motion.Width) && max(m[1], -m[1]) <= float32(4*e.Motion.Height)
	})
}

// normalsHaveLength asks no more, since the consumer normalises before it checks.
func normalsHaveLength(e *exported, t *tally) {
	if says(e.manifest.Normalization.Normals, "unit") {
		e.each(t, "current_normals", e.Normals, func(n []float32) bool {
			return floats.Finite(n) && n[0]*n[0]+n[1]*n[1]+n[2]*n[2] > 1e-12
		})
	}
}
