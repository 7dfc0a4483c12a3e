package main

import "fmt"

// measure is a kind of row: a figure of rendercap's, what it stands against, and
// the target for their ratio.
type measure struct {
	name string
	// against is empty if the target is for the figure itself.
	against string
	target  target
	// byModel holds the targets that are set for one model alone.
	byModel map[string]target
}

// target is a bound; the zero value is none.
type target struct {
	relation relation
	bound    float64
}

type relation string

const (
	atLeast relation = "at least"
	atMost  relation = "at most"
	under   relation = "under"
)

// judge says what t is, and whether value meets it.
func (t target) judge(value float64) string {
	verdict := "**missed**"
	if t.relation == atLeast && value >= t.bound || t.relation == atMost && value <= t.bound || t.relation == under && value < t.bound {
		verdict = "met"
	}
	return fmt.Sprintf("%s %g: %s", t.relation, t.bound, verdict)
}

func speedUps(duck, bottle, spheres float64) map[string]target {
	return map[string]target{
		"Duck": {atLeast, duck}, "WaterBottle": {atLeast, bottle}, "MetalRoughSpheresNoTextures": {atLeast, spheres},
	}
}

var (
	toFiles         = &measure{name: "Frames a second to PNG files", against: "pygfx", byModel: speedUps(3, 2, 1.3)}
	toMemory        = &measure{name: "Frames a second to memory", against: "pygfx", byModel: speedUps(2, 1.3, 1.3)}
	firstPNG        = &measure{name: "Seconds to the first PNG", against: "f3d with Xvfb's start", target: target{atMost, 0.4}}
	firstPNGAlone   = &measure{name: "Seconds to the first PNG", against: "f3d alone"}
	memory          = &measure{name: "Peak MB", against: "pygfx", target: target{atMost, 0.6}}
	scaling         = &measure{name: "Host ms a frame, 100,000 moving", against: "10,000", target: target{atMost, 12}}
	allocations     = &measure{name: "Go allocations a frame", target: target{under, 10}}
	tail            = &measure{name: "Latency p99, ms", against: "p50", target: target{atMost, 1.5}}
	floor           = &measure{name: "Frames a second to memory", against: "the floor"}
	validation      = &measure{name: "Frames a second to memory, validation on", against: "off"}
	buffersToMemory = &measure{name: "Frames a second to memory, `color,id`", against: "`color`"}
	buffersToFiles  = &measure{name: "Frames a second to files, `color,id`", against: "`color`"}

	// measures gives the table's order.
	measures = []*measure{
		toFiles, toMemory, firstPNG, firstPNGAlone, memory, scaling, allocations, tail, floor, validation, buffersToMemory, buffersToFiles,
	}
)
