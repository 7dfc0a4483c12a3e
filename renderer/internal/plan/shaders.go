package plan

import (
	"cmp"
	"slices"

	"rendercap/adapter"
	"rendercap/scene"
)

// userShaders is what holds of a scene's shaders while its layout stands still.
type userShaders struct {
	layout           uint64
	posts, materials []adapter.Pass
	resolve          adapter.Pass
	// timed is true if some material's shader reads the time.
	timed bool
}

// fill gives the plan its post and resolve shaders, and reports whether they have changed.
func (u *userShaders) fill(plan *adapter.Plan, s *scene.Scene) (changed bool) {
	if u.layout != s.Layout()+1 {
		now := userShaders{layout: s.Layout() + 1}
		for id, shader := range s.Shaders() {
			switch pass := (adapter.Pass{Asset: id, Shader: shader}); {
			case shader.Stage == scene.StagePost:
				now.posts = append(now.posts, pass)
			case shader.Stage == scene.StageMaterial:
				now.materials = append(now.materials, pass)
				now.timed = now.timed || shader.Mentions("rc_time")
			case now.resolve.Shader == nil || id > now.resolve.Asset:
				now.resolve = pass
			}
		}
		slices.SortFunc(now.posts, byAsset)
		slices.SortFunc(now.materials, byAsset)
		changed = !sameCode(now.resolve, u.resolve) || !slices.EqualFunc(now.posts, u.posts, sameCode)
		*u = now
	}
	if plan.Posts, plan.Resolve = u.posts, u.resolve; plan.AA != adapter.AATAA {
		plan.Resolve = adapter.Pass{}
	}
	return changed
}

func byAsset(a, b adapter.Pass) int { return cmp.Compare(a.Asset, b.Asset) }

// listUsed gives the plan those of its resources that are shaders.
func (u *userShaders) listUsed(plan *adapter.Plan) {
	plan.MaterialShaders = plan.MaterialShaders[:0]
	for _, shader := range u.materials {
		if _, used := slices.BinarySearch(plan.Resources, shader.Asset); used {
			plan.MaterialShaders = append(plan.MaterialShaders, shader)
		}
	}
}

// sameCode lets parameters change from frame to frame without a loss of history.
func sameCode(a, b adapter.Pass) bool {
	return a.Shader == b.Shader || a.Shader != nil && b.Shader != nil && a.Source == b.Source
}
