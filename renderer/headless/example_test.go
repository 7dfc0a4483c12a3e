package headless_test

import (
	"context"
	"fmt"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/capture/diff"
	"rendercap/renderer"
	"rendercap/renderer/headless"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
)

// Two runs move a cube to different places, and a diff says which delta did it.
func Example() {
	dir, err := os.MkdirTemp("", "cubes")
	check(err)
	defer os.RemoveAll(dir)
	cube, err := scene.Shape("cube")
	check(err)

	ctx := context.Background()
	options := renderer.Options{Output: adapter.Output{Width: 320, Height: 180}}
	for name, x := range map[string]float32{"/a": 1, "/b": 1.5} {
		deltas := headless.Script(map[int][]scene.Op{
			0: {
				&scene.SetMesh{Asset: 1, Mesh: cube},
				&scene.Spawn{ID: 7, Props: scene.Props{Name: new("crate"), Mesh: new(scene.AssetID(1))}},
			},
			2: {&scene.Update{ID: 7, Props: scene.Props{Position: &mgl32.Vec3{x, 0, 0}}}},
		})
		check(headless.Capture(ctx, dir+name, vulkan.New(), options, deltas, 3))
	}

	report, err := diff.Compare(ctx, dir+"/a", dir+"/b", diff.Options{})
	check(err)
	object := report.Objects[0]
	fmt.Println(report.Verdict, "from frame", *report.FirstDivergentFrame)
	fmt.Println(object.Name, object.Changes[0].Text, "by delta", object.Cause.Delta)
	// Output:
	// different from frame 2
	// crate changed position from [1,0,0] to [1.5,0,0] by delta 1
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
