package pixel

import (
	"cmp"
	"image"
	"slices"

	"rendercap/scene"
)

// Edges says where the changed pixels and the objects of a smoothed image lie. It takes
// a bit for each pixel and a run for each change of id, so it can outlive the images.
type Edges struct {
	reach int
	rows  []edgeRow
}

type edgeRow struct {
	// changed has a word for each span, with a bit for each pixel that is not yet claimed. It is nil if none changed.
	changed []uint64
	runs    []run
}

// run is the pixels of a row, from left up to right, where one side shows a and the other b.
type run struct {
	left, right int32
	a, b        scene.ObjectID
}

// trace notes the ids of the row that begins at the pixel first.
func (r *edgeRow) trace(g *groups, first, width int) {
	for x := 0; x < width; {
		a, b, left := g.idsA.at(first+x), g.idsB.at(first+x), x
		for x < width && g.idsA.at(first+x) == a && g.idsB.at(first+x) == b {
			x++
		}
		r.runs = append(r.runs, run{int32(left), int32(x), a, b})
	}
}

// mark notes the pixels of the span at left whose excess is not zero.
func (r *edgeRow) mark(left, width int, excess []float64) {
	if r.changed == nil {
		r.changed = make([]uint64, (width+span-1)/span)
	}
	var word uint64
	for i, e := range excess {
		if e != 0 {
			word |= 1 << i
		}
	}
	r.changed[left/span] = word
}

// owned is a run whose colour may spread, and whose it is.
type owned struct {
	left, right int
	owner       scene.ObjectID
}

// loose is a changed pixel of a row, while its nearest owner is sought.
type loose struct {
	x    int
	pair *Pair
	// distance is to the owner's nearest pixel, squared.
	distance int
	owner    scene.ObjectID
}

// Claim gives each changed pixel of the pairs to the nearest owner within [Input.Reach]; of two as
// near, to the lower id. The function says who owns the pixels where the sides show a and b, or 0.
//
// It returns what each owner gains, and the pairs that are left, without their Beyond.
// No pixel is claimed twice, so that those may be passed in again.
func (e *Edges) Claim(pairs []Pair, owner func(a, b scene.ObjectID) scene.ObjectID) (gains map[scene.ObjectID]*Pair, rest []Pair) {
	gains = map[scene.ObjectID]*Pair{}
	owners := e.owners(owner)
	if owners == nil {
		return gains, pairs
	}
	open := make(map[[2]scene.ObjectID]*Pair, len(pairs))
	for _, p := range pairs {
		open[[2]scene.ObjectID{p.A, p.B}] = &Pair{A: p.A, B: p.B}
	}
	var pixels []loose
	for y := range e.rows {
		pixels = e.rows[y].loose(pixels[:0], open)
		for near := max(0, y-e.reach); len(pixels) > 0 && near <= min(y+e.reach, len(e.rows)-1); near++ {
			e.offer(pixels, owners[near], near-y)
		}
		for _, p := range pixels {
			to := p.pair
			if p.owner != 0 {
				e.rows[y].changed[p.x/span] &^= 1 << (p.x % span)
				if to = gains[p.owner]; to == nil {
					to = new(Pair)
					gains[p.owner] = to
				}
			}
			to.Changed, to.Bounds = to.Changed+1, to.Bounds.Union(image.Rect(p.x, y, p.x+1, y+1))
		}
	}
	for _, p := range open {
		if p.Changed > 0 {
			rest = append(rest, *p)
		}
	}
	slices.SortFunc(rest, byIDs)
	return gains, rest
}

// owners returns each row's runs that have an owner, or nil if none has.
func (e *Edges) owners(owner func(a, b scene.ObjectID) scene.ObjectID) (rows [][]owned) {
	for y := range e.rows {
		for _, r := range e.rows[y].runs {
			if id := owner(r.a, r.b); id != 0 {
				if rows == nil {
					rows = make([][]owned, len(e.rows))
				}
				rows[y] = append(rows[y], owned{int(r.left), int(r.right), id})
			}
		}
	}
	return rows
}

// loose appends the row's changed pixels that belong to one of the open pairs, from the left.
func (r *edgeRow) loose(pixels []loose, open map[[2]scene.ObjectID]*Pair) []loose {
	if r.changed == nil {
		return pixels
	}
	for _, run := range r.runs {
		pair := open[[2]scene.ObjectID{run.a, run.b}]
		for x := int(run.left); pair != nil && x < int(run.right); x++ {
			if word := r.changed[x/span] >> (x % span); word == 0 {
				x |= span - 1 // on to the next span
			} else if word&1 != 0 {
				pixels = append(pixels, loose{x: x, pair: pair})
			}
		}
	}
	return pixels
}

// offer lets the owners of a row, which is dy below that of the pixels, take those to which they are nearest.
func (e *Edges) offer(pixels []loose, owners []owned, dy int) {
	for _, o := range owners {
		for len(pixels) > 0 && pixels[0].x < o.left-e.reach {
			pixels = pixels[1:]
		}
		for i := 0; i < len(pixels) && pixels[i].x < o.right+e.reach; i++ {
			p := &pixels[i]
			dx := max(0, o.left-p.x, p.x-(o.right-1))
			if d := dx*dx + dy*dy; p.owner == 0 || cmp.Or(cmp.Compare(d, p.distance), cmp.Compare(o.owner, p.owner)) < 0 {
				p.distance, p.owner = d, o.owner
			}
		}
	}
}
