package renderer

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"rendercap/adapter"
	"rendercap/internal/codec/half"
	"rendercap/internal/testkit"
)

// edgeEngine draws a 1x1 frame that is red if the jitter is in the pixel's
// right quarter. Each frame comes with one message.
type edgeEngine struct {
	fakeEngine
	geometryBytes int
}

func (*edgeEngine) Describe() adapter.Info {
	return adapter.Info{Interface: 1, Buffers: adapter.Buffers(adapter.HDR), Capabilities: []adapter.Capability{adapter.CapTAA}}
}

func (e *edgeEngine) Wait(slot int) (*adapter.Frame, error) {
	p, pixel := e.slots[slot].plan, make([]byte, 8)
	e.slots[slot].plan = nil
	if p.Camera.Jitter[0] > 0.25 {
		binary.LittleEndian.PutUint16(pixel, 0x3c00) // 1.0
	}
	f := &adapter.Frame{Messages: []adapter.Message{{ID: string(p.AA)}}}
	f.Pixels[adapter.HDR] = pixel
	if p.Temporal {
		f.Temporal = &adapter.Temporal{Color: pixel, HistoryColor: pixel, Normal: pixel, HistoryNormal: pixel, Geometry: make([]byte, e.geometryBytes)}
	}
	return f, nil
}

func exporting(frames ...int) Options {
	return Options{
		Output:       adapter.Output{Width: 1, Height: 1, AA: adapter.AATAA, Export: true},
		ExportFrames: func(frame int) bool { return slices.Contains(frames, frame) },
	}
}

func TestReferenceIsTheMeanAndVarianceOfItsSamples(t *testing.T) {
	o := exporting(1, 2)
	o.Reference = 12
	r, err := New(&edgeEngine{geometryBytes: 16}, o)
	testkit.Must(t, err)
	for frame := range 4 {
		got, err := r.Draw()
		testkit.Must(t, err)
		ref, messages := got.Reference, len(got.Frame.Messages)
		if !o.ExportFrames(frame) {
			if ref != nil || got.Frame.Temporal != nil || messages != 1 {
				t.Errorf("frame %d is not exported, but is %+v", frame, got)
			}
			continue
		}
		const red = 0.25
		if ref.Samples != 12 || messages != 13 || mgl32.Abs(ref.Mean[0]-red) > 1e-6 || ref.Mean[1] != 0 || mgl32.Abs(ref.Variance[0]-red*(1-red)/3) > 1e-6 {
			t.Errorf("frame %d has %+v and %d messages", frame, ref, messages)
		}
	}
}

func TestReferenceStaysFinite(t *testing.T) {
	ref := adapter.Reference{Mean: make([]float32, 3), Variance: make([]float32, 1)}
	accumulate(&ref, []byte{0, 0x7c, 0, 0xfc, 0, 0x7e, 0, 0}) // +Inf, -Inf, NaN
	if !slices.Equal(ref.Mean, []float32{half.Max, -half.Max, 0}) || ref.Variance[0] != 0 {
		t.Errorf("got %+v", ref)
	}
}

func TestBoxJittersAreStratified(t *testing.T) {
	cells := map[[2]int]bool{}
	for _, j := range boxJitters(64) {
		cells[[2]int{int((j[0] + 0.5) * 8), int((j[1] + 0.5) * 8)}] = true
	}
	if len(cells) != 64 {
		t.Errorf("64 samples cover %d of 8x8 cells", len(cells))
	}
	for n := 1; n < 20; n++ {
		var sum mgl32.Vec2
		for _, j := range boxJitters(n) {
			sum = sum.Add(j)
		}
		if sum.Len() > 1e-5 {
			t.Errorf("%d samples are off centre by %v", n, sum)
		}
	}
}

func TestSamplesLeaveOutFrontLayers(t *testing.T) {
	p := samplePlan(&adapter.Plan{
		Draws:   []adapter.Draw{{}, {}, {Phase: adapter.PhaseUI}},
		Batches: []adapter.Batch{{Count: 2}, {First: 2, Count: 1}},
	})
	if len(p.Draws) != 2 || len(p.Batches) != 1 {
		t.Errorf("got %d draws in %d batches", len(p.Draws), len(p.Batches))
	}
}

func TestWrongTemporalSizeIsAnError(t *testing.T) {
	r, err := New(&edgeEngine{geometryBytes: 8}, exporting(0))
	testkit.Must(t, err)
	if _, err := r.Draw(); err == nil || !strings.Contains(err.Error(), "8 bytes of geometry") {
		t.Errorf("got %v", err)
	}
}

func TestSetOutputIsChecked(t *testing.T) {
	r := start(t, &fakeEngine{}, tiny())
	out := tiny().Output
	out.Exposure = 2
	testkit.Must(t, r.SetOutput(out))
	for _, bad := range []adapter.Output{{}, {Width: 1, Height: 1, AA: adapter.AATAA}, {Width: 1, Height: 1, Exposure: math.MaxFloat32}} {
		if r.SetOutput(bad) == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	got, err := r.Draw()
	testkit.Must(t, err)
	if p := got.Plan; p.Exposure != 2 || p.AA != adapter.AANone {
		t.Errorf("the frame has %+v", p.Output)
	}
}
