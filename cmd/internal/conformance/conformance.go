// Package conformance judges an engine by named rules: it draws small scenes
// whose pixels can be computed, through the frame loop that every run uses.
// docs/check.md lists the rules.
package conformance

import (
	"fmt"
	"regexp"
	"strings"

	"rendercap/adapter"
	"rendercap/capture/check"
)

// Factory returns a new engine that has not been started.
type Factory func() (adapter.Engine, error)

// rule is one row of the rule set; pass and fail are its messages.
type rule struct {
	name, pass, fail string
	judge            func(*probe)
}

var rules = []rule{
	{"describe", "the description is complete and steady", "the description is wrong", judgeDescription},
	{"restart", "it starts again after a stop", "it cannot be started and stopped twice", judgeRestart},
	{"buffers", "each buffer comes alone, with the others, or not at all", "a choice of buffers is not met", judgeBuffers},
	{"background", "an empty scene shows the background", "an empty scene is drawn wrongly", drawing(judgeBackground)},
	{"geometry", "surfaces lie where the camera sees them", "a surface is drawn wrongly", drawing(judgeGeometry)},
	{"occlusion", "the nearest surface wins", "a hidden surface shows", drawing(judgeOcclusion)},
	{"culling", "faces are culled as their keys say", "the wrong faces are drawn", drawing(judgeCulling)},
	{"clipping", "surfaces end at the near and far planes", "a surface that crosses a plane is drawn wrongly", drawing(judgeClipping)},
	{"alpha", "masks cut and blends mix", "an alpha mode is drawn wrongly", drawing(judgeAlpha)},
	{"poses", "morphs and skins move vertices", "a posed mesh is drawn wrongly", drawing(judgePoses)},
	{"glyphs", "layers follow their banks from slot to slot", "a glyph layer is drawn wrongly", judgeGlyphs},
	{"motion", "motion points to the frame before", "motion is wrong", judgeMotion},
	{"assets", "replaced and released assets are forgotten", "a stale asset is drawn", drawing(judgeAssets)},
	{"resize", "the size can change between frames", "a change of size is not followed", drawing(judgeResize)},
	{"slots", "frames in flight keep their own pixels", "frames in flight disturb each other", judgeSlots},
	{"instances", "two engines run side by side", "two engines share state", drawing(judgeInstances)},
	{"plans", "every kind of draw is accepted", "a valid plan is refused, or yields no number", judgePlans},
	{"determinism", "two runs give the same bytes", "two runs differ", judgeDeterminism},
	{"read-only", "plans and assets are left alone", "it writes to what the host owns", judgeReadOnly},
	{"input", "input keeps its bounds", "input is wrong", judgeInput},
	{"validation", "validation is silent", "validation complains", judgeValidation},
}

// Rules lists the rules' names in the order of a report.
func Rules() []string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.name
	}
	return names
}

// Judge runs one rule in this process, on engines of its own. An error means
// that there was nothing to judge: the engine cannot be loaded or is too new.
func Judge(name string, open Factory) (check.Result, error) {
	for _, r := range rules {
		if r.name == name {
			return r.run(open)
		}
	}
	return check.Result{}, fmt.Errorf("unknown rule %q; want one of %s", name, strings.Join(Rules(), ", "))
}

// Report gathers what judge makes of each of the named rules.
func Report(subject string, names []string, judge func(rule string) (check.Result, error)) (*check.Report, error) {
	report := &check.Report{Subject: subject, Kind: "adapter"}
	for _, name := range names {
		result, err := judge(name)
		if err != nil {
			return nil, err
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func (r rule) run(open Factory) (check.Result, error) {
	engine, err := open()
	if err != nil {
		return check.Result{}, err
	}
	p := &probe{open: open, info: engine.Describe()}
	if err := p.info.Require(0); err != nil {
		return check.Result{}, err
	}
	r.judge(p)
	switch {
	case p.faults != nil:
		return failure(r.name, r.fail, p.faults...), nil
	case p.skipped != "":
		return check.Result{Rule: r.name, Status: check.Skip, Message: p.skipped}, nil
	}
	return check.Result{Rule: r.name, Status: check.Pass, Message: r.pass}, nil
}

func failure(rule, message string, faults ...string) check.Result {
	const maxDetails = 10
	return check.Result{
		Rule: rule, Status: check.Fail, Message: message,
		Details: faults[:min(len(faults), maxDetails)], Faults: len(faults),
	}
}

var libraryName = regexp.MustCompile(`\.so(\.\d+)*$`)

// IsLibrary reports whether path is named as a shared library is. The content is
// not consulted: a file with the name of a scenario must never be run.
func IsLibrary(path string) bool { return libraryName.MatchString(path) }
