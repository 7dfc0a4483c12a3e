// Gosim bounces a ball in a renderer that it launches and supervises. The action
// move_x steers the ball. Kill the renderer, and the run goes on in another.
//
//	go run ./examples/live/gosim -png ball.png bin/rendercap serve --size 640x360
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"
	"os/exec"
	"os/signal"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/renderer/live"
	"rendercap/scene"
	"rendercap/scene/scenario"
)

const (
	fps     = 60
	gravity = 9.8 // metres a second squared
	speed   = 3   // metres a second, at full move_x
	radius  = 0.5 // metres

	ballID, floorID scene.ObjectID = 1, 2
)

// ball is the whole simulation, in world space.
type ball struct{ position, velocity mgl32.Vec3 }

func (b *ball) step(input adapter.Input) {
	b.velocity = mgl32.Vec3{speed * input["move_x"], b.velocity.Y() - gravity/fps, 0}
	b.position = b.position.Add(b.velocity.Mul(1.0 / fps))
	if b.position.Y() < radius {
		b.position[1], b.velocity[1] = radius, -b.velocity.Y()
	}
}

// stage returns the ops that set the scene.
func stage() ([]scene.Op, error) {
	_, delta, err := scenario.NewDecoder(scenario.Options{}).Delta(fmt.Appendf(nil, `{"ops": [
		{"op": "camera", "eye": [0, 2.5, 7], "target": [0, 1.2, 0]},
		{"op": "mesh", "asset": 1, "shape": "sphere"},
		{"op": "mesh", "asset": 2, "shape": "plane"},
		{"op": "material", "asset": 3, "color": [0.9, 0.2, 0.05, 1]},
		{"op": "material", "asset": 4, "color": [0.2, 0.2, 0.25, 1]},
		{"op": "spawn", "id": %d, "mesh": 1, "material": 3},
		{"op": "spawn", "id": %d, "mesh": 2, "material": 4, "scale": [8, 1, 4]}]}`, ballID, floorID))
	if err != nil {
		return nil, err
	}
	return delta.Ops, nil
}

func simulate(ctx context.Context, argv []string, frames int, picture string) (err error) {
	ops, err := stage()
	if err != nil {
		return err
	}
	command := func(int) *exec.Cmd { return exec.Command(argv[0], argv[1:]...) }
	client, err := live.Launch(ctx, command, live.Options{Header: scenario.Header{FPS: new(float64(fps))}})
	if err != nil {
		return err
	}
	defer func() {
		if closing := client.Close(); err == nil {
			err = closing
		}
	}()
	if err := client.Apply(ctx, ops...); err != nil {
		return err
	}

	b, frame := ball{position: mgl32.Vec3{0, 2.5, 0}}, &live.Frame{}
	for i := range frames {
		b.step(frame.Input)
		if err := client.Apply(ctx, &scene.Update{ID: ballID, Props: scene.Props{Position: &b.position}}); err != nil {
			return err
		}
		var request live.Request
		if i == frames-1 && picture != "" {
			request.Pixels = []adapter.Buffer{adapter.Color}
		}
		if frame, err = client.Frame(ctx, request); err != nil {
			return err
		}
	}
	fmt.Printf("%d frames; the ball is at x = %.2f; scene_hash %s\n", frames, b.position.X(), frame.SceneHash)
	if picture == "" {
		return nil
	}
	var file bytes.Buffer
	pixels := &image.NRGBA{Pix: frame.Pixels[adapter.Color], Stride: 4 * frame.Width, Rect: image.Rect(0, 0, frame.Width, frame.Height)}
	return errors.Join(png.Encode(&file, pixels), os.WriteFile(picture, file.Bytes(), 0o644))
}

func main() {
	log.SetFlags(0)
	frames := flag.Int("frames", 120, "how many frames to run")
	picture := flag.String("png", "", "write the last frame to this `file`")
	if flag.Parse(); flag.NArg() == 0 || *frames < 1 {
		log.Fatal("usage: gosim [-frames N] [-png FILE] rendercap serve [FLAGS]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := simulate(ctx, flag.Args(), *frames, *picture)
	stop()
	if err != nil {
		log.Fatal("gosim: ", err)
	}
}
