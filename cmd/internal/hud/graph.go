package hud

import (
	"slices"
	"time"
)

const (
	graphFrames = 120
	graphRows   = 2
	// budget is the least time that the graph's top stands for.
	budget = time.Second / 60
)

// graph holds the times of the latest frames, oldest first.
type graph struct{ times []time.Duration }

func (g *graph) add(took time.Duration) {
	if len(g.times) == graphFrames {
		g.times = slices.Delete(g.times, 0, 1)
	}
	g.times = append(g.times, took)
}

// barWidth is that of one frame's bar, in pixels.
func barWidth(cell [2]int) int { return max(cell[0]/4, 1) }

// top returns the time of a full bar: the budget, doubled until every frame fits.
func (g *graph) top() time.Duration {
	top := budget
	for _, t := range g.times {
		for top < t {
			top *= 2
		}
	}
	return top
}

// tiles returns the graph's cells in a bank made by bars, the newest frame at the right.
func (g *graph) tiles(rowPixels int) []int32 {
	tiles, top := make([]int32, graphRows*graphFrames), g.top()
	for i, t := range g.times {
		height := max(int(t*time.Duration(graphRows*rowPixels)/top), 1)
		for row := range graphRows {
			below := (graphRows - 1 - row) * rowPixels
			tiles[(row+1)*graphFrames-len(g.times)+i] = int32(min(max(height-below, 0), rowPixels))
		}
	}
	return tiles
}
