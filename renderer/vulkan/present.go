package vulkan

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/adapter/screen"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
	"rendercap/shaders"
)

var (
	presentProgram   = builtIn("screen.vert", "present.frag", nil)
	presentIDProgram = builtIn("screen.vert", "present_id.frag", nil)
)

// display is the part of an engine that shows its frames in a window. It runs
// after a frame, and writes none of the frame's targets.
type display struct {
	window  screen.Surface
	surface vk.Surface
	chain   swapchain
	slot    *slot
	plan    adapter.Plan
	banks   map[scene.AssetID]*bank // the overlay's, apart from the scene's
	stored  stored
}

type presenter struct{ *Engine }

// NewPresenter returns an engine that can also show its frames in the sandbox's
// window. With vsync, presenting waits for the display.
func NewPresenter(window screen.Surface, vsync bool) screen.Presenter {
	d := &display{window: window, banks: map[scene.AssetID]*bank{}}
	d.chain.VSync = vsync
	return presenter{&Engine{display: d}}
}

// Present implements [screen.Presenter].
func (e presenter) Present(p screen.Picture) (screen.Shown, error) {
	shown, err := e.present(&p)
	return screen.Shown{OK: shown, Messages: e.log.take()}, e.failure(err)
}

func (e *Engine) present(p *screen.Picture) (bool, error) {
	d := e.display
	if p.Width < 1 || p.Height < 1 {
		return false, nil
	}
	if err := d.stored.load(e, p.Stored, p.View.Buffer()); err != nil {
		return false, err
	}
	if err := e.loadOverlay(p.Overlay); err != nil {
		return false, err
	}
	if err := e.upload.flush(); err != nil {
		return false, err
	}
	index, err := d.chain.acquire(e, p.Width, p.Height)
	if index < 0 || err != nil {
		return false, err
	}
	im := &d.chain.images[index]
	d.plan = adapter.Plan{}
	if p.Overlay.Plan != nil {
		d.plan = *p.Overlay.Plan
	}
	d.plan.Width, d.plan.Height = d.chain.Width, d.chain.Height
	r := recorder{Engine: e, slot: d.slot, frame: &frame{plan: &d.plan}}
	if err := r.presentPass(p, im); err != nil {
		return false, err
	}
	if err := r.commands.SubmitBetween(d.chain.free, im.drawn); err != nil {
		return false, err
	}
	if err := d.chain.note(e.gpu.Present(d.chain.handle, index, im.drawn)); err != nil {
		return false, err
	}
	return !d.chain.stale, e.await(r.commands)
}

// loadOverlay uploads the banks that are new to the overlay.
func (e *Engine) loadOverlay(o screen.Overlay) error {
	if o.Plan == nil {
		return nil
	}
	for _, l := range o.Plan.Layers {
		source, _ := o.Scene.Asset(l.Glyphs).(*scene.GlyphBank)
		old := e.display.banks[l.Glyphs]
		if old != nil && old.source == source {
			continue
		}
		if old != nil {
			e.retireBank(old)
		}
		b := &bank{source: source}
		e.display.banks[l.Glyphs] = b
		if err := e.uploadBank(b); err != nil {
			return err
		}
	}
	return nil
}

// presentPass draws a view of the last frame on im, and then the overlay.
func (r *recorder) presentPass(p *screen.Picture, im *screenImage) error {
	if err := r.open(); err != nil {
		return err
	}
	var reads inputs
	program, key := presentProgram, pipelineKey{view: p.View}
	reads[shaders.InputImage] = targetOf(p.View.Buffer())
	switch p.View {
	case screen.ID:
		program = presentIDProgram
	case screen.History:
		reads[shaders.InputTrace] = targetTrace
	}
	set := r.display.stored.set
	if p.Stored == nil {
		if slices.ContainsFunc(reads[:], func(t target) bool { return t.exists() && !r.latest.writes(t) }) {
			reads, program, key = inputs{}, presentProgram, pipelineKey{mode: shaders.ModeBare}
		}
		var err error
		if set, err = r.readyInputs(&reads); err != nil {
			return err
		}
	}
	im.last[0] = vk.Acquired
	im.ready(r.commands, vk.ColorAttachment)
	r.pass = r.display.chain.passInfo()
	r.commands.BeginPass(r.renderPasses[r.pass], im.framebuffer, vk.Extents{Width: r.plan.Width, Height: r.plan.Height}, nil)

	bindBatch(r, len(r.plan.Batches), r.fit(p))
	if err := r.drawScreen(program, key, set, everywhere); err != nil {
		return err
	}
	for i, b := range r.plan.Batches {
		d := &r.plan.Draws[b.First]
		if err := r.drawCells(i, d, r.display.banks[r.plan.Layers[d.Layer].Glyphs], everywhere); err != nil {
			return err
		}
	}
	r.commands.EndPass()
	im.ready(r.commands, vk.Presented)
	return nil
}

// fit places the frame and the lens in the window.
func (r *recorder) fit(p *screen.Picture) shaders.Present {
	width, height := r.targets.width, r.targets.height
	if p.Stored != nil {
		width, height = p.Stored.Width, p.Stored.Height
	}
	block := shaders.Present{Depths: mgl32.Vec2{p.Near, p.Far}, Lens: p.Lens.Centre, Radius: p.Lens.Radius, Zoom: p.Lens.Zoom}
	block.Origin, block.Scale = screen.Fit(width, height, r.plan.Width, r.plan.Height)
	if p.MarkNonFinite {
		block.Mark = 1
	}
	return block
}

// stopDisplay destroys what the display has on the device.
func (e *Engine) stopDisplay() {
	d := e.display
	_ = e.gpu.Drain() // a lost device has been reported, and is idle
	d.chain.destroy(&e.gpu)
	for _, b := range d.banks {
		e.retireBank(b)
	}
	clear(d.banks)
	d.stored.free(e)
	if d.slot != nil {
		d.slot.destroy(&e.gpu)
	}
	d.slot = nil
}
