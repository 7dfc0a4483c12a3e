package check

import (
	"errors"
	"io"
	"io/fs"
	"slices"

	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/font"
	"rendercap/scene/scenario"
)

var scenarioRules = []rule[*replay]{
	{name: "parse", end: parses, pass: "the scenario parses", fail: "the scenario cannot be read"},
	{name: "files", end: filesExist, pass: "every file that it names exists", fail: "a file is missing"},
	{
		name: "deltas", step: deltaApplies, end: wholeReplay,
		pass: deltasPass, fail: deltasFail, idle: "the scenario has no deltas",
	},
	{
		name: "glyphs", step: glyphsResident, end: wholeReplay,
		pass: "each glyph bank is resident when it is needed", fail: "a glyph bank is not resident when it is needed",
		idle: "no glyph layer is drawn",
	},
	{name: "characters", step: textIsDrawn, end: wholeReplay, pass: charactersPass, fail: charactersFail},
	{
		name: "frames", advisory: true, step: deltaIsDrawn, end: wholeReplay,
		pass: "every delta comes before a frame", fail: "the run ends before some deltas", idle: "the scenario has no deltas",
	},
	{
		name: "warnings", advisory: true, end: noWarnings,
		pass: "its files load without warnings", fail: "something will not be drawn as written",
	},
}

// replay is a scenario being applied to a scene, as a run would apply it.
type replay struct {
	header scenario.Header
	scene  *scene.Scene

	// The item is a delta and what Apply made of it, or, if delta is nil, the
	// drawing of a frame.
	frame   int
	delta   *scene.Delta
	outcome error

	missing  []scene.AssetID // by layer, the banks that the last draw lacked
	texts    []judgedText    // by layer, at the last draw
	halted   bool            // a fatal error has ended the run
	readErr  error
	warnings []string
}

// judgeScenario judges a scenario by applying it to a scene, a delta at a time.
// The error is for a file that cannot be opened.
func judgeScenario(path string, o scenario.Options) (*Report, error) {
	if err := canOpen(path, o); err != nil {
		return nil, err
	}
	reader, err := scenario.Open(path, o)
	r := &replay{readErr: err}
	return &Report{Subject: path, Kind: "scenario", Results: judge(scenarioRules, r, func(step func()) {
		if err == nil {
			r.walk(reader, step)
			r.warnings = reader.Warnings()
			_ = reader.Close() // only read
		}
	})}, nil
}

// canOpen tells a file that is out of reach from one with a bad header.
func canOpen(path string, o scenario.Options) error {
	if o.Files != nil {
		_, err := fs.Stat(o.Files, path)
		return err
	}
	file, err := assetfs.Open(path, o.AssetRoot)
	if err != nil {
		return err
	}
	return file.Close()
}

// walk draws only the frames that have deltas: the others repeat the one before.
func (r *replay) walk(reader *scenario.Reader, step func()) {
	r.header, r.scene = reader.Header, scene.New()
	if slots := r.header.GlyphSlots; slots != nil {
		r.scene = scene.NewWithSlots(*slots)
	}
	reader.Follow(r.scene)
	draw := func() {
		if r.delta, r.outcome = nil, nil; !r.halted {
			step()
		}
	}
	for {
		frame, d, err := reader.Read()
		if errors.Is(err, io.EOF) {
			draw()
			return
		} else if err != nil {
			r.readErr = err
			return
		}
		if frame != r.frame {
			draw()
		}
		if r.halted {
			continue // the rest is still parsed
		}
		r.frame, r.delta = frame, d
		_, r.outcome = r.scene.Apply(d)
		step()
		_, r.halted = errors.AsType[*scene.GlyphMiss](r.outcome)
	}
}

const unreadRest = "the scenario could not be read to its end"

func parses(r *replay, t *tally) {
	if errors.Is(r.readErr, fs.ErrNotExist) {
		t.missed(unreadRest)
		return
	}
	t.require(r.readErr == nil, "%v", r.readErr)
}

func filesExist(r *replay, t *tally) {
	t.require(!errors.Is(r.readErr, fs.ErrNotExist), "%v", r.readErr)
	wholeFile(r, t)
}

func noWarnings(r *replay, t *tally) {
	t.judged = true
	for _, warning := range r.warnings {
		t.failf("%s", warning)
	}
	wholeFile(r, t)
}

func wholeFile(r *replay, t *tally) {
	if r.readErr != nil {
		t.missed(unreadRest)
	}
}

func wholeReplay(r *replay, t *tally) {
	wholeFile(r, t)
	if r.halted {
		t.missed("a missing glyph bank ends the run early")
	}
}

func deltaApplies(r *replay, t *tally) {
	rejection, rejected := errors.AsType[*scene.Rejection](r.outcome)
	if r.delta != nil && (rejected || r.outcome == nil) {
		asDeclared(t, r.frame, r.delta.Index, r.delta.Expect, rejection)
	}
}

func deltaIsDrawn(r *replay, t *tally) {
	if r.delta == nil {
		return
	}
	t.judged = true
	if n := r.header.Frames; n != nil && r.frame >= *n {
		t.failf("delta %d is for frame %d, but the last frame is %d", r.delta.Index, r.frame, *n-1)
	}
}

func glyphsResident(r *replay, t *tally) {
	if miss, ok := errors.AsType[*scene.GlyphMiss](r.outcome); ok {
		miss.Frame = r.frame
		t.failf("%v", miss)
	}
	if r.delta != nil {
		return
	}
	_, layers := r.scene.Bound()
	missing := slices.Repeat([]scene.AssetID{scene.NoAsset}, len(layers))
	for i := range layers {
		if layers[i].Hidden {
			continue
		}
		t.judged = true
		_, _, err := r.scene.ResolveGlyphs(i)
		if miss, ok := errors.AsType[*scene.GlyphMiss](err); ok {
			miss.Frame, missing[i] = r.frame, miss.Missing
			if i >= len(r.missing) || r.missing[i] != miss.Missing { // once, not in each frame that it lasts
				t.failf("%v", miss)
			}
		}
	}
	r.missing = missing
}

// judgedText is a text layer as it was when it was last judged.
type judgedText struct {
	bank     *scene.GlyphBank
	setter   *font.Typesetter
	revision uint64
	lacking  string
}

func textIsDrawn(r *replay, t *tally) {
	if t.judged = true; r.delta != nil {
		return
	}
	_, layers := r.scene.Bound()
	texts, setters := make([]judgedText, len(layers)), map[*scene.GlyphBank]*font.Typesetter{}
	copy(texts, r.texts)
	for _, old := range r.texts {
		setters[old.bank] = old.setter
	}
	r.texts = texts
	for i := range layers {
		l, old := &layers[i], texts[i]
		_, bank, err := r.scene.ResolveGlyphs(i)
		if err != nil || l.Hidden || !l.IsText || old.bank == bank && old.revision == l.Revision {
			continue
		}
		if setters[bank] == nil {
			if setters[bank], err = font.NewTypesetter(bank); err != nil {
				t.failf("frame %d: glyph bank %d: %v", r.frame, l.Glyphs, err)
				continue
			}
		}
		lacking := setters[bank].Lacking(l)
		t.require(lacking == "" || lacking == old.lacking, "frame %d, layer %d: %s", r.frame, i, lacking)
		texts[i] = judgedText{bank, setters[bank], l.Revision, lacking}
	}
}

func textWasDrawn(f *folder, t *tally) {
	t.judged = true
	for _, warning := range f.Run.Warnings {
		t.require(!font.IsLacking(warning), "%s", warning)
	}
}

// The messages of the rules that scenarios and captures share.
const (
	charactersPass = "text has a glyph for each character"
	charactersFail = "text has a character that its font or bank lacks"

	deltasPass = "each delta applies, or is rejected as it declares"
	deltasFail = "a delta is rejected, or declares a rejection that does not happen"
)

// asDeclared judges a delta's fate; rejection is nil if it was applied.
func asDeclared(t *tally, frame, index int, expect scene.Code, rejection *scene.Rejection) {
	switch {
	case rejection == nil:
		t.require(expect == "", "frame %d: delta %d expects rejection (%s), but is applied", frame, index, expect)
	case expect == "":
		t.failf("frame %d: %v", frame, rejection)
	default:
		t.require(expect == scene.CodeAny || expect == rejection.Code, "frame %d: %v, but expects %s", frame, rejection, expect)
	}
}
