package bisect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rendercap/capture"
	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// setting is one in which the sides differ, and that can change pixels.
type setting struct {
	Setting
	// take gives a mix BAD's value.
	take func(*job.Settings)
	// follows is true if each model's was chosen from its content.
	follows bool
}

// viewFlags aim a scenario's camera, and make sense only together.
var viewFlags = []*job.Setting{{Flag: "eye"}, {Flag: "target"}, {Flag: "fov"}, {Flag: "orbit"}}

// compareSettings reports the settings that differ, and returns those to search.
func (s *search) compareSettings() (list []*setting, err error) {
	good, bad := s.good.settings, s.bad.settings
	var extents []Setting
	for _, key := range job.HeaderSettings() {
		switch both := (Setting{key.Key(), key.Text(good), key.Text(bad)}); {
		case both.Good == both.Bad:
		case key.Traits&job.Pixels != 0:
			follows := key.Flag == "exposure" && s.bothChose(capture.ChoiceExposure)
			list = append(list, &setting{both, func(to *job.Settings) { key.Copy(to, bad) }, follows})
		case key.Traits&job.Extent != 0:
			extents = append(extents, both)
		}
	}
	// Only bundles can differ in the rest.
	if both := (Setting{"view", viewText(good), viewText(bad)}); both.Good != both.Bad {
		list = append(list, &setting{Setting: both, take: func(to *job.Settings) {
			for _, key := range viewFlags {
				key.Copy(to, bad)
			}
		}})
	}
	if s.options.Settings.Environment == nil {
		goodLight, goodWords, goodErr := good.Lighting()
		badLight, badWords, badErr := bad.Lighting()
		if err := cmp.Or(s.good.blame(goodErr), s.bad.blame(badErr)); err != nil {
			return nil, err
		}
		if goodLight != badLight {
			list = append(list, &setting{Setting: Setting{"environment", goodWords, badWords}, take: func(to *job.Settings) { to.CopyLighting(bad) }})
		}
	}
	list = append(list, comparePasses(good, bad)...)
	s.report.Headers = append(mapped(list, func(x *setting) Setting { return x.Setting }), extents...)
	return list, nil
}

// comparePasses returns a setting for each place in which --post or --resolve differs.
func comparePasses(good, bad job.Settings) (list []*setting) {
	words := func(op *scene.SetShader) string {
		if op == nil {
			return "unset"
		}
		return fmt.Sprintf("%q (%.8s)", op.Name, op.Digest().String())
	}
	for i, op := range slices.Concat(good.Passes(), bad.Passes()) {
		a, b := good.Pass(op.Asset), bad.Pass(op.Asset)
		if seen := a != nil && i >= len(good.Passes()); !seen && (a == nil || b == nil || a.Digest() != b.Digest()) {
			list = append(list, &setting{Setting: Setting{op.Kind(), words(a), words(b)}, take: func(to *job.Settings) { to.CopyPass(bad, op.Asset) }})
		}
	}
	return list
}

func (s *search) bothChose(what capture.Choice) bool {
	return s.good.model != nil && s.good.content.Chose(what) && s.bad.content.Chose(what)
}

func viewText(s job.Settings) string {
	var parts []string
	for _, key := range viewFlags {
		if text := key.Text(s); text != "null" && text != "false" {
			parts = append(parts, key.Flag+" "+text)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "unset")
}
