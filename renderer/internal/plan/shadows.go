package plan

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/floats"
	"rendercap/scene"
)

const (
	// A map has two texels to each pixel of the frame's longer side, within these bounds.
	smallestMap, largestMap = 1024, 2048
	// shadowTexels bounds all the maps together. They shrink to fit it.
	shadowTexels = 16 * largestMap * largestMap
	// maxShadowViews is the number of layers that every device allows an image.
	maxShadowViews = 256
)

// shadows plans what the lights see.
type shadows struct {
	casting []int    // indices in Plan.Lights
	volumes []volume // one for each view
	// unserved is the most lights that a frame has had no views for, and reported how many were named.
	unserved, reported int
}

// casts reports whether a light casts shadows under an output.
func casts(l *adapter.Light, out *adapter.Output) bool {
	on := out.Shadows
	if l.Shadows != nil {
		on = *l.Shadows
	}
	return on && l.Intensity > 0 && l.Color != mgl32.Vec3{}
}

// choose lists the lights that cast, and returns the size of their maps. That follows
// from the most views that each may need, so that no motion changes it.
func (s *shadows) choose(plan *adapter.Plan) (size int) {
	s.casting = s.casting[:0]
	views, unserved := 0, 0
	for i := range plan.Lights {
		switch l := &plan.Lights[i]; {
		case !casts(l, &plan.Output):
		case unserved > 0 || views+mostViews(l) > maxShadowViews:
			unserved++
		default:
			s.casting, views = append(s.casting, i), views+mostViews(l)
		}
	}
	s.unserved = max(s.unserved, unserved)
	size = min(max(1<<bits.Len(uint(2*max(plan.Width, plan.Height)-1)), smallestMap), largestMap)
	for views*size*size > shadowTexels {
		size /= 2
	}
	return size
}

func (s *shadows) newWarnings() []string {
	if s.unserved == s.reported {
		return nil
	}
	s.reported = s.unserved
	return []string{fmt.Sprintf(`a frame has room for %d shadow views, so the lights with the highest ids cast none (%d of them); give lights "shadows": false to choose`,
		maxShadowViews, s.unserved)}
}

// fillShadows needs the plan's camera, lights and draws.
func (p *Planner) fillShadows(plan *adapter.Plan) {
	s, out := &p.shadows, &plan.ShadowMaps
	size := s.choose(plan)
	out.Size, out.Casters, out.Views, s.volumes = 0, out.Casters[:0], out.Views[:0], s.volumes[:0]
	if len(s.casting) == 0 {
		return
	}
	sight := newSight(&plan.Camera)
	receivers := p.receivers(plan, &sight)
	if receivers.box.Empty() {
		return
	}
	out.Size = size
	for _, i := range s.casting {
		if l := &plan.Lights[i]; l.Type == scene.Directional {
			s.volumes = sight.appendCascades(s.volumes, i, floats.Widen(l.Direction), &receivers, size)
		} else {
			s.volumes = appendLampViews(s.volumes, i, l, &receivers.box, size)
		}
	}
	for i := range s.volumes {
		v := extend(&out.Views)
		v.Light, v.Until, v.Batches = s.volumes[i].light, s.volumes[i].until, v.Batches[:0]
	}
	p.fillCasters(plan)
	for i := range s.volumes {
		out.Views[i].Camera = s.volumes[i].camera()
	}
}

// receivers bounds the surfaces in view that shadows can fall on.
type receivers struct {
	box       scene.Box // world space
	near, far float64   // metres along the view axis
}

func (p *Planner) receivers(plan *adapter.Plan, sight *sight) receivers {
	r := receivers{scene.EmptyBox(), math.Inf(1), 0}
	view, joints := newFrustum(&plan.Camera, plan.Width, plan.Height), len(plan.Joints)
	for i := range p.drawn {
		if p.now.state[i].unshadowed || p.items[i].look.key.Has(adapter.KeyUnlit) {
			continue
		}
		box, ok := p.place(plan, i)
		if plan.Joints = plan.Joints[:joints]; !ok || view.excludes(&box) || !floats.Finite(box.Min[:]) || !floats.Finite(box.Max[:]) {
			continue
		}
		if near, far := sight.depths(&box); near <= far {
			r = receivers{r.box.Union(box), min(r.near, near), max(r.far, far)}
		}
	}
	return r
}

// keyCastsNothing marks the draws that have no area, or that let light through.
var keyCastsNothing = adapter.KeyLines | adapter.KeyPoints | adapter.FeatureKey("transmission")

// casterKey keeps the bits of a key that shape a shadow.
func casterKey(key adapter.PipelineKey) adapter.PipelineKey {
	if key.Has(adapter.KeyShader) { // which may move a vertex, or drop a fragment, by anything
		return key&^(adapter.KeyCullBack|adapter.KeyDepthRead|adapter.KeyUnshadowed) | adapter.KeyDepthWrite
	}
	kept := adapter.KeySkinned | adapter.KeyMorphed
	if cutOut := adapter.KeyAlphaTest | adapter.KeyBlend; key.Has(cutOut) {
		kept |= cutOut | adapter.KeyColorMap | adapter.KeyVertexColor
	}
	return key&kept | adapter.KeyDepthWrite
}

// fillCasters lists each caster once, and adds it to the views that see it.
func (p *Planner) fillCasters(plan *adapter.Plan) {
	out := &plan.ShadowMaps
	for i := range p.drawn {
		look, joints := p.items[i].look, len(plan.Joints)
		if p.now.state[i].shadowless || look.key.Has(keyCastsNothing) {
			continue
		}
		box, ok := p.place(plan, i)
		if !ok || !floats.Finite(box.Min[:]) || !floats.Finite(box.Max[:]) || !p.offerCaster(out, look, &box) {
			plan.Joints = plan.Joints[:joints]
			continue
		}
		d := extend(&out.Casters)
		p.describe(d, plan, i, joints)
		d.Key = casterKey(d.Key)
		for _, asset := range look.assets {
			p.used[asset] = true
		}
	}
}

// offerCaster adds the next caster to the batches of the views that see its box, if any does.
func (p *Planner) offerCaster(out *adapter.Shadows, l *look, box *scene.Box) (seen bool) {
	next, alike := len(out.Casters), false
	if next > 0 {
		last := &out.Casters[next-1]
		alike = last.Mesh == l.ids.mesh && last.Material == l.ids.material && last.Key == casterKey(l.key)
	}
	for i := range out.Views {
		if !p.shadows.volumes[i].admit(box) && !l.key.Has(adapter.KeyDisplaced) {
			continue
		}
		seen = true
		v := &out.Views[i]
		if n := len(v.Batches) - 1; alike && n >= 0 && v.Batches[n].First+v.Batches[n].Count == next {
			v.Batches[n].Count++
		} else {
			v.Batches = append(v.Batches, adapter.Batch{First: next, Count: 1})
		}
	}
	return seen
}
