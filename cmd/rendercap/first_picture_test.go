package main

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rendercap/capture"
)

// pieces make a model of one red triangle, 2 m wide, that faces +z.
type pieces struct {
	nodes string     // the first is the root
	more  string     // further members of the file, each with a comma before it
	baked [3]float32 // added to the vertices
	keys  [6]float32 // accessor 2: two translations, at the times of accessor 1
}

func (p pieces) write(t *testing.T) string {
	t.Helper()
	data := []float32{-1, -1, 0, 1, -1, 0, 0, 1, 0}
	for i := range data {
		data[i] += p.baked[i%3]
	}
	data = slices.Concat(data, []float32{0, 1}, p.keys[:], []float32{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
	return writeFile(t, "model.gltf", fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [%s] %s,
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
			{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 3, "JOINTS_0": 4}, "material": 0}]}],
		"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.1, 0.1, 1], "metallicFactor": 0}}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
			{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "byteOffset": 36},
			{"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3", "byteOffset": 44},
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC4", "byteOffset": 68},
			{"componentType": 5121, "count": 3, "type": "VEC4"}],
		"bufferViews": [{"buffer": 0, "byteLength": 116}], "buffers": [{"byteLength": 116, "uri": %q}]}`,
		p.nodes, p.more, dataURI(t, data)))
}

const lampNode = `"extensions": {"KHR_lights_punctual": {"light": 0}}`

func oneLight(kind string, intensity float64) string {
	return fmt.Sprintf(`, "extensions": {"KHR_lights_punctual": {"lights": [{"type": %q, "intensity": %g}]}}`, kind, intensity)
}

// slides returns an animation for each node, which moves it through the keys.
func slides(nodes ...int) string {
	var clips []string
	for _, n := range nodes {
		clips = append(clips, fmt.Sprintf(`{"name": "slide%d", "samplers": [{"input": 1, "output": 2}],
			"channels": [{"sampler": 0, "target": {"node": %[1]d, "path": "translation"}}]}`, n))
	}
	return `, "animations": [` + strings.Join(clips, ",") + `]`
}

func TestExposureFollowsAModelsLights(t *testing.T) {
	for name, c := range map[string]struct {
		light string
		stops float32 // log2 of pi over the lux at 8 m, rounded
	}{
		"Blender's sun":  {oneLight("directional", 683), -8},
		"Blender's lamp": {oneLight("point", 54351), -8},
		"a spot":         {oneLight("spot", 6400), -5},
		"daylight":       {oneLight("directional", 1e5), -15},
		"a light by eye": {oneLight("directional", 3), 0},
		"a small lamp":   {oneLight("point", 200), 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := pieces{nodes: `{"mesh": 0, "children": [1]}, {"translation": [0, 0, 8], ` + lampNode + `}`, more: c.light}.write(t)
			f := newFolder(t)
			if said := f.capture(t, model).exits(0).stderr.String(); strings.Contains(said, "exposure") != (c.stops != 0) {
				t.Errorf("it said %q", said)
			}
			run, picture := f.run(t), f.color(t, 0)
			if run.Settings.Exposure != c.stops || !slices.Equal(run.Automatic, []capture.Choice{"camera", "exposure"}) {
				t.Errorf("run.json has %g stops and the automatic %q, want %g", run.Settings.Exposure, run.Automatic, c.stops)
			}
			if r, g, _, _ := picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2).RGBA(); r < 0xa000 || g > r/2 {
				t.Errorf("the red triangle has red %#x and green %#x", r, g)
			}
			given := captured(t, model, fmt.Sprint("--exposure=", c.stops))
			if !reflect.DeepEqual(picture, given.color(t, 0)) || slices.Contains(given.run(t).Automatic, capture.ChoiceExposure) {
				t.Error("giving that exposure must draw the same, and not be automatic")
			}
			f.capture(t, model, "--resume").exits(0)
			if got := captured(t, model, "--exposure", "0").run(t).Settings.Exposure; got != 0 {
				t.Errorf("--exposure 0 gave %g", got)
			}
		})
	}
}

// mustLookAlike allows a step of rounding in a colour, and two pixels of an edge.
func mustLookAlike(t *testing.T, got, want image.Image) {
	t.Helper()
	mustShowSomething(t, want)
	differing := 0
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			a, _, _, _ := got.At(x, y).RGBA()
			b, _, _, _ := want.At(x, y).RGBA()
			if max(a, b)-min(a, b) > 0x101 {
				differing++
			}
		}
	}
	if differing > 2 {
		t.Errorf("%d pixels differ", differing)
	}
}

func TestAModelOnTheEarthIsDrawnAsAtTheOrigin(t *testing.T) {
	// Each model is made at a place, and the flags may name points near it.
	type place [3]float64
	at := func(p place, x, y, z float64) string { return fmt.Sprintf("%.2f,%.2f,%.2f", p[0]+x, p[1]+y, p[2]+z) }
	rough := func(p place) [3]float32 { return [3]float32{float32(p[0]), float32(p[1]), float32(p[2])} }
	lit := func(p place) string { return `{"translation": [` + at(p, 0.3, 0.1, 1.1) + `], ` + lampNode + `}` }
	for name, build := range map[string]func(p place) pieces{
		"translation": func(p place) pieces {
			return pieces{nodes: `{"children": [1, 2]}, {"mesh": 0, "translation": [` + at(p, 0.1, 0.2, 0) + `]}, ` + lit(p)}
		},
		"matrix": func(p place) pieces {
			return pieces{nodes: `{"children": [1, 2]}, {"mesh": 0, "matrix": [0,1,0,0, -1,0,0,0, 0,0,1,0, ` + at(p, 0.1, 0, 0) + `,1]}, ` + lit(p)}
		},
		"nested": func(p place) pieces {
			return pieces{nodes: fmt.Sprintf(`{"children": [1, 3]}, {"children": [2], "translation": [%f, 0, 0], "rotation": [0, 0, 1, 0], "scale": [2, 2, 2]},
				{"mesh": 0, "translation": [0, %f, %f], "scale": [0.5, 0.5, 0.5]}, `, p[0], -p[1]/2, p[2]/2) + lit(p)}
		},
		"animation": func(p place) pieces {
			v := rough(p)
			return pieces{nodes: `{"children": [1, 2]}, {"mesh": 0}, ` + lit(p), more: slides(1), keys: [6]float32{v[0], v[1], v[2], v[0] + 1, v[1], v[2]}}
		},
		"vertices": func(p place) pieces { return pieces{nodes: `{"mesh": 0, "children": [1]}, ` + lit(p), baked: rough(p)} },
		"skinned vertices": func(p place) pieces {
			return pieces{nodes: `{"mesh": 1, "skin": 0, "children": [1, 2]}, {"translation": [0.1, 0, 0]}, ` + lit(p), more: `, "skins": [{"joints": [1]}]`, baked: rough(p)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			draw := func(p place, aimed bool) folder {
				m := build(p)
				m.more += oneLight("point", 3)
				args := []string{m.write(t), "--time", "0.3"}
				if aimed {
					args = append(args, "--eye="+at(p, 0.7, 0.2, 4.1), "--target="+at(p, 0.1, 0.1, 0))
				}
				return captured(t, args...)
			}
			for _, aimed := range []bool{false, true} {
				far, near := draw(place{4100000, 4800000, -930000}, aimed), draw(place{}, aimed)
				mustLookAlike(t, far.color(t, 0), near.color(t, 0))
				if far.run(t).Origin == nil || near.run(t).Origin != nil {
					t.Error("only the far model must have an origin in run.json")
				}
			}
		})
	}
}

func TestAFarModelKeepsItsCameraAndItsPlace(t *testing.T) {
	draw := func(x float64) folder {
		return captured(t, "--camera", "0", pieces{
			nodes: fmt.Sprintf(`{"children": [1, 2]}, {"mesh": 0, "translation": [%f, 0, 0]}, {"camera": 0, "translation": [%f, 0, 5]}`, x, x+0.3),
			more:  `, "cameras": [{"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}]`,
		}.write(t))
	}
	here, there := draw(6378137), draw(6378138)
	mustLookAlike(t, here.color(t, 0), draw(0).color(t, 0))
	if here.frameRecord(t, 0).SceneHash == there.frameRecord(t, 0).SceneHash {
		t.Error("a model that has moved by a metre has the same scene hash")
	}
}

func TestSeveralClipsPlayAtOnce(t *testing.T) {
	const nodes = `{"children": [1, 3]}, {"children": [2], "translation": [-2, 0, 0]}, {"mesh": 0 %s}, {"children": [4]}, {"mesh": 0 %[1]s}`
	model := pieces{nodes: fmt.Sprintf(nodes, ""), more: slides(2, 4), keys: [6]float32{4: 2}}.write(t)
	view := []string{"--eye", "0,0,10", "--target", "0,0,0", "--time", "0.5"}
	want := captured(t, append(view, pieces{nodes: fmt.Sprintf(nodes, `, "translation": [0, 1, 0]`)}.write(t))...).color(t, 0)
	for _, list := range []string{"all", "1,0", "slide4, slide2,0"} {
		if !reflect.DeepEqual(captured(t, append(view, model, "--animation", list)...).color(t, 0), want) {
			t.Errorf("--animation %s does not move both", list)
		}
	}
	mustContain(t, newFolder(t).capture(t, model).exits(0).stderr.String(), "not playing", "slide4", "--animation")
	newFolder(t).capture(t, model, "--animation", "0,walk").fails(2, `no animation "walk"`)
}
