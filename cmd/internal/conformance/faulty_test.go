package conformance

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/scene"
)

// flaw is a mistake that an engine's author might make. Each hook is optional.
type flaw struct {
	info   func(*adapter.Info)
	start  func() error
	commit func(*scene.Commit)
	// plan and draw change the engine's copy of a plan; lent is given the host's.
	plan, lent func(*adapter.Plan)
	draw       func(*adapter.Draw)
	frame      func(*adapter.Frame) *adapter.Frame
	input      adapter.Input
}

// faulty is a sound engine with a flaw.
type faulty struct {
	adapter.Engine
	flaw
}

func (f *faulty) Describe() adapter.Info {
	info := f.Engine.Describe()
	if f.info != nil {
		f.info(&info)
	}
	return info
}

func (f *faulty) Start(c adapter.Config) (adapter.Device, error) {
	if f.start != nil {
		if err := f.start(); err != nil {
			return adapter.Device{}, err
		}
	}
	device, err := f.Engine.Start(c)
	device.Validating = f.Describe().Has(adapter.CapValidation)
	return device, err
}

func (f *faulty) Commit(c *scene.Commit) error {
	own := *c
	own.Assets = slices.Clone(c.Assets)
	if f.commit != nil {
		f.commit(&own)
	}
	return f.Engine.Commit(&own)
}

func (f *faulty) Submit(slot int, plan *adapter.Plan) error {
	own := *plan
	own.Draws, own.Cells = slices.Clone(plan.Draws), slices.Clone(plan.Cells)
	own.Buffers &= f.Engine.Describe().Buffers
	if f.plan != nil {
		f.plan(&own)
	}
	if f.lent != nil {
		f.lent(plan)
	}
	for i := 0; f.draw != nil && i < len(own.Draws); i++ {
		f.draw(&own.Draws[i])
	}
	return f.Engine.Submit(slot, &own)
}

func (f *faulty) Wait(slot int) (*adapter.Frame, error) {
	frame, err := f.Engine.Wait(slot)
	if err == nil && f.frame != nil {
		frame = f.frame(new(*frame))
	}
	return frame, err
}

func (f *faulty) PollInput(int) (adapter.Input, error) { return f.input, nil }

type wrongEngine struct {
	rule, name string
	flaw       flaw
	want       string // in the details
}

func wrongEngines() []wrongEngine {
	without := func(bits adapter.PipelineKey) flaw { return flaw{draw: func(d *adapter.Draw) { d.Key &^= bits }} }
	pixels := func(change func(*[adapter.BufferCount][]byte)) func(*adapter.Frame) *adapter.Frame {
		return func(f *adapter.Frame) *adapter.Frame { change(&f.Pixels); return f }
	}
	// once keeps the first asset that it sees under each id.
	once := func() flaw {
		seen := map[scene.AssetID]scene.Asset{}
		return flaw{commit: func(c *scene.Commit) {
			for i, change := range c.Assets {
				if seen[change.ID] == nil {
					seen[change.ID] = change.Asset
				}
				c.Assets[i].Asset = seen[change.ID]
			}
		}}
	}
	var starts, frames int
	var shared adapter.Frame
	var sharing sync.Mutex

	return []wrongEngine{
		{"describe", "no name", flaw{info: func(i *adapter.Info) { i.Name = "" }}, "the name is empty"},
		{"describe", "input in version 1", flaw{info: func(i *adapter.Info) { i.Interface = 1 }}, "needs interface version 2"},
		{"restart", "one start a process", flaw{start: func() error {
			if starts++; starts > 1 {
				return errors.New("already initialised")
			}
			return nil
		}}, "start: already initialised"},
		{"buffers", "ids need colour", flaw{frame: pixels(func(p *[adapter.BufferCount][]byte) {
			if len(p[adapter.Color]) == 0 {
				clear(p[adapter.ID])
			}
		})}, "asked for id: id is wrong"},
		{"buffers", "one is missing", flaw{info: func(i *adapter.Info) { i.Buffers |= adapter.Buffers(adapter.Motion) }}, "0 bytes of motion"},
		{"background", "always opaque", flaw{plan: func(p *adapter.Plan) { p.Background[3] = 1 }}, "translucent: color is wrong in 3072 of 3072"},
		{"geometry", "half a pixel off", flaw{plan: func(p *adapter.Plan) {
			p.Camera.Projection = mgl32.Translate3D(1/float32(p.Width), 0, 0).Mul4(p.Camera.Projection)
		}}, "id is wrong"},
		{"geometry", "ids through a float", flaw{draw: func(d *adapter.Draw) { d.Object = scene.ObjectID(float32(d.Object)) }}, "is [16777216], want [16777217]"},
		{"occlusion", "no depth test", without(adapter.KeyDepthWrite | adapter.KeyDepthRead), "id is wrong"},
		{"culling", "none", without(adapter.KeyCullBack), "id is wrong"},
		{"culling", "no mirrors", without(adapter.KeyMirrored), "id is wrong"},
		{"clipping", "a nearer plane", flaw{plan: func(p *adapter.Plan) {
			p.Camera.Near /= 2
			p.Camera.Projection[14] /= 2
		}}, "id is wrong"},
		{"alpha", "no mask", without(adapter.KeyAlphaTest), "id is wrong"},
		{"alpha", "no blend", without(adapter.KeyBlend), "color is wrong"},
		{"poses", "no morphs", without(adapter.KeyMorphed), "id is wrong"},
		{"poses", "no skins", without(adapter.KeySkinned), "id is wrong"},
		{"glyphs", "no flips", flaw{plan: func(p *adapter.Plan) {
			for i := range p.Cells {
				p.Cells[i] &= scene.CellTileMask
			}
		}}, "color is wrong"},
		{"glyphs", "stale banks", once(), "a bank replaced: color is wrong"},
		{"motion", "always still", flaw{
			info:  func(i *adapter.Info) { i.Buffers = adapter.Buffers(adapter.Motion) },
			frame: pixels(func(p *[adapter.BufferCount][]byte) { p[adapter.Motion] = make([]byte, 64*48*8) }),
		}, "a card that moves: motion is wrong"},
		{"assets", "uploaded once", once(), "its mesh replaced"},
		{"resize", "one size", flaw{plan: func(p *adapter.Plan) { p.Width, p.Height = 64, 48 }}, "1x1: "},
		{"slots", "one image for all", flaw{frame: func(f *adapter.Frame) *adapter.Frame {
			sharing.Lock()
			defer sharing.Unlock()
			if shared.Pixels[adapter.ID] == nil {
				shared = *f
			}
			return &shared
		}}, "id is wrong"},
		{"instances", "a global asset table", once(), "the second engine: "},
		{"plans", "no number", flaw{frame: pixels(func(p *[adapter.BufferCount][]byte) {
			binary.LittleEndian.PutUint32(p[adapter.Depth][4:], math.Float32bits(float32(math.NaN())))
		})}, "depth at (1, 0) is [NaN]"},
		{"determinism", "noise", flaw{frame: pixels(func(p *[adapter.BufferCount][]byte) {
			frames++
			p[adapter.Color][0] = byte(frames)
		})}, "color differs"},
		{"read-only", "sorts the plan", flaw{lent: func(p *adapter.Plan) { slices.Reverse(p.Draws) }}, "the plan of frame 0 was changed"},
		{"read-only", "premultiplies in place", flaw{commit: func(c *scene.Commit) {
			for _, change := range c.Assets {
				if texture, ok := change.Asset.(*scene.Texture); ok {
					texture.Pixels[5] /= 2
				}
			}
		}}, "asset 50 was changed"},
		{"input", "too strong", flaw{input: adapter.Input{"jump": 2}}, "jump is 2"},
		{"validation", "a message", flaw{
			info: func(i *adapter.Info) { i.Capabilities = []adapter.Capability{adapter.CapValidation} },
			frame: func(f *adapter.Frame) *adapter.Frame {
				f.Messages = []adapter.Message{{Severity: adapter.SeverityError, ID: "VUID-1"}}
				return f
			},
		}, "error VUID-1"},
	}
}
