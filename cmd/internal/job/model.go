package job

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"rendercap/capture"
	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

// staging is what was chosen for a model, where the settings left it open.
type staging struct {
	automatic []capture.Choice
	exposure  *float32    // in stops; nil if it was given
	origin    *mgl64.Vec3 // see [capture.Run.Origin]
	notes     []string    // for the user

	framed     *capture.Bounds // see [capture.Run.Framed]
	departures []string        // see [Content.Departures]
}

// adopt gives c its input and its complete settings, with what loading has chosen, and says what that was.
func (c *Content) adopt(in *Input, s Settings) {
	if c.staging.exposure != nil {
		s.Exposure = c.staging.exposure
	}
	c.Input, c.Settings = in, s
	for _, note := range c.staging.notes {
		slog.Info(filepath.Base(in.Path) + ": " + note)
	}
}

func loadModel(path string, e assetfs.Entry, s Settings) (Content, error) {
	model, err := gltf.Load(path, gltf.Options{AssetRoot: orZero(s.AssetRoot), Variant: orZero(s.Variant), Via: e})
	if err != nil {
		return Content{}, err
	}
	c, err := stageModel(model, s)
	if err != nil {
		return Content{}, fmt.Errorf("%s: %w", path, err)
	}
	c.SHA256, err = hashOf(path, e)
	return c, err
}

// stageModel returns a model that loops the animations s asks for, framed and exposed.
func stageModel(model *gltf.Model, s Settings) (Content, error) {
	playing, err := chooseAnimations(model.Animations, s.Animation)
	if err != nil {
		return Content{}, err
	}
	c := Content{Warnings: model.Warnings, Variants: model.Variants}
	chosen := &c.staging
	set, err := rehearseModel(model, playing)
	if err == nil && remote(set.box) {
		chosen.origin = new(model.Recentre(set.box, playing))
		set, err = rehearseModel(model, playing)
	}
	if err != nil {
		return Content{}, err
	}
	if set.ops, err = s.shade(set.ops); err != nil {
		return Content{}, err
	}
	if o := chosen.origin; o != nil {
		set.origin = *o
		chosen.notes = append(chosen.notes, fmt.Sprintf("it is far from the origin, so positions are recorded relative to %s", formatPoint(*o)))
	}
	if s.Camera == nil && (s.Eye == nil || s.Target == nil) {
		set.box = chosen.frame(set, s.like)
	}
	if !slices.Contains(s.fixed, "exposure") {
		if stops := chosen.expose(set, s.like); stops != 0 {
			chosen.notes = append(chosen.notes, fmt.Sprintf("its lights are bright, so the exposure is %g stops; --exposure sets another", stops))
		}
	}
	if s.Animation == nil && len(model.Animations) > 1 {
		chosen.notes = append(chosen.notes, idleNote(model.Animations))
	}
	c.Source, err = set.stage(model.Cameras, s)
	return c, err
}

// remote reports whether float32 is too coarse where box lies: its steps reach a
// tenth of a pixel when the box fills the frame, or several centimetres.
func remote(box scene.Box) bool {
	if box.Empty() {
		return false
	}
	distance, radius := box.Center().Len(), box.Radius()
	if radius == 0 { // a point, or a model that rounding has made one
		return distance > 4096
	}
	return distance > 4096*radius || distance > 1e6 && distance > 16*radius
}

// rehearsal is a first delta that has been tried.
type rehearsal struct {
	ops    []scene.Op
	world  *scene.Scene // after ops, in the last pose
	box    scene.Box    // around every pose
	origin mgl64.Vec3   // of world, in the space of --eye and --target
}

func rehearseModel(model *gltf.Model, playing []int) (*rehearsal, error) {
	ops, duration := model.Ops(gltf.Placement{}), 0.0
	for _, i := range playing {
		// Starting at 0 makes --time the time within the clip.
		ops = append(ops, &scene.Play{Asset: new(model.ClipID(gltf.Placement{}, i)), Start: new(0.0)})
		duration = max(duration, model.Animations[i].Duration)
	}
	return rehearseOps(ops, duration)
}

// rehearseOps tries ops, whose longest clip plays for duration seconds.
func rehearseOps(ops []scene.Op, duration float64) (r *rehearsal, err error) {
	// Assets are checked and hashed once, so the real scene does not pay again.
	r = &rehearsal{ops: ops, world: scene.New()}
	if _, err := r.world.Apply(&scene.Delta{Ops: ops}); err != nil {
		return nil, err
	}
	r.box, err = clipBounds(r.world, duration)
	return r, err
}
