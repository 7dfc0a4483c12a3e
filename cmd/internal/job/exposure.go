package job

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/scene"
)

const (
	// whiteLux is the light that makes a matt white surface white at exposure 0.
	whiteLux = math.Pi
	// toleratedStops is how far above whiteLux the light may be and keep exposure 0.
	// Lights that were set by eye stay within it; those in real units are far beyond.
	toleratedStops = 3
	// Lamps of up to smallCandela, half of Blender's 10 W, are tolerated further. Authors
	// put them close for highlights and leave the rest to the environment, which would go black.
	smallCandela, toleratedSmallStops = 270, 6
	// meteredShare of the lit points get no more light than is metered. More would
	// expose for a lamp's own bulb, and less for the far reaches of a floor.
	meteredShare = 0.6

	meteredObjects, pointsPerObject = 128, 32
)

// chooseExposure returns the whole stops that suit the light which a scene's own
// lamps cast on its surfaces. It never brightens, since the environment lights a dim scene.
func chooseExposure(r *rehearsal) float32 {
	var lamps []lamp
	var surfaces []*scene.Object
	for _, op := range r.ops {
		if set, ok := op.(*scene.SetLight); ok && shown(r.world, set.ID) {
			world := r.world.World(set.ID)
			lamps = append(lamps, lamp{set.Light, world.Col(3).Vec3(), world.Mat3().Mul3x1(set.Direction).Normalize()})
		}
	}
	if len(lamps) == 0 {
		return 0
	}
	for _, op := range r.ops {
		if spawn, ok := op.(*scene.Spawn); ok && spawn.Mesh != nil && shown(r.world, spawn.ID) {
			o := r.world.Object(spawn.ID)
			if m, ok := r.world.Asset(o.Material).(*scene.Material); !ok || !m.Unlit {
				surfaces = append(surfaces, o)
			}
		}
	}
	var readings []float64
	for i, n := 0, min(len(surfaces), meteredObjects); i < n; i++ {
		for _, p := range surfacePoints(r.world, surfaces[i*len(surfaces)/n]) {
			var lux float64
			for k := range lamps {
				lux += lamps[k].lux(p)
			}
			if lux > 0 {
				readings = append(readings, lux)
			}
		}
	}
	if len(readings) == 0 {
		return 0
	}
	slices.Sort(readings)
	over := math.Round(math.Log2(readings[int(meteredShare*float64(len(readings)))] / whiteLux))
	large := slices.ContainsFunc(lamps, func(l lamp) bool { return l.Type == scene.Directional || l.Intensity > smallCandela })
	if over <= toleratedStops || over <= toleratedSmallStops && !large {
		return 0
	}
	return -float32(min(over, scene.MaxExposure))
}

func shown(world *scene.Scene, id scene.ObjectID) bool {
	for ; id != 0; id = world.Object(id).Parent {
		if world.Object(id).Hidden {
			return false
		}
	}
	return true
}

// surfacePoints returns points spread over o's mesh, in world space. Morphs are
// left out, and a skinned vertex follows its first joint.
func surfacePoints(world *scene.Scene, o *scene.Object) (points [pointsPerObject]mgl32.Vec3) {
	mesh := world.Asset(o.Mesh).(*scene.Mesh)
	skin, _ := world.Asset(o.Skin).(*scene.Skin)
	placed := world.World(o.ID)
	vertex := func(i int) mgl32.Vec3 {
		if len(mesh.Indices) > 0 {
			i = int(mesh.Indices[i])
		}
		p, m := mesh.Positions[i].Vec4(1), placed
		if skin != nil && len(mesh.Influences) > 0 {
			joint := mesh.Influences[0].Joints[i][0]
			if m = world.World(skin.Joints[joint]); len(skin.InverseBind) > 0 {
				p = skin.InverseBind[joint].Mul4x1(p)
			}
		}
		return m.Mul4x1(p).Vec3()
	}
	for i := range points {
		first := i * mesh.Count() / len(points)
		if mesh.Topology == scene.Lines || mesh.Topology == scene.Points {
			points[i] = vertex(first)
			continue
		}
		first -= first % 3
		// Steps of the plastic ratio fill a square evenly, and it folds onto the triangle.
		u, v := math.Mod(0.5+0.7548777*float64(i), 1), math.Mod(0.5+0.5698403*float64(i), 1)
		if u+v > 1 {
			u, v = 1-u, 1-v
		}
		a := vertex(first)
		points[i] = a.Add(vertex(first + 1).Sub(a).Mul(float32(u))).Add(vertex(first + 2).Sub(a).Mul(float32(v)))
	}
	return points
}

// lamp is a light with its place and its unit axis in world space.
type lamp struct {
	scene.Light
	position, axis mgl32.Vec3
}

// lux returns the light, in its strongest channel, on a surface at p that faces the lamp.
func (l *lamp) lux(p mgl32.Vec3) float64 {
	lux := float64(l.Intensity) * float64(slices.Max(l.Color[:]))
	if l.Type == scene.Directional {
		return lux
	}
	ray := p.Sub(l.position)
	distance := float64(ray.Len())
	if distance == 0 {
		return 0
	}
	if l.Range > 0 {
		lux *= max(0, 1-math.Pow(distance/float64(l.Range), 4))
	}
	if l.Type == scene.Spot {
		inner, outer := math.Cos(float64(mgl32.DegToRad(l.InnerAngle))), math.Cos(float64(mgl32.DegToRad(l.OuterAngle)))
		fade := max(0, min(1, (float64(ray.Dot(l.axis))/distance-outer)/max(inner-outer, 1e-3)))
		lux *= fade * fade
	}
	return lux / (distance * distance)
}
