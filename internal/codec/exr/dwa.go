package exr

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"rendercap/internal/limit"
)

// dwaScheme is how DWA stores a channel. The values are those of the format.
type dwaScheme int

const (
	dwaDeflated dwaScheme = iota
	dwaLossy
	dwaRuns
)

// dwaRule gives a scheme to the channels of one type whose names end in suffix.
type dwaRule struct {
	suffix  string
	kind    Type
	anyCase bool
	scheme  dwaScheme
	primary int // 1, 2 or 3 for red, green or blue; otherwise 0
}

func (r dwaRule) matches(suffix string, kind Type) bool {
	return kind == r.kind && (suffix == r.suffix || r.anyCase && strings.EqualFold(suffix, r.suffix))
}

func readDWARules(chunk *cursor) (rules []dwaRule, err error) {
	const most = 256 // OpenEXR has 15, and each is tried on every channel
	c := cursor{data: chunk.take(chunk.unsigned(2) - 2)}
	for len(c.data) > 0 {
		suffix, flags, kind := c.text(), c.unsigned(1), Type(c.unsigned(1))
		r := dwaRule{suffix, kind, flags&1 != 0, dwaScheme(flags >> 2 & 3), flags >> 4}
		if c.short || len(rules) == most || r.scheme > dwaRuns || r.primary > 3 || r.scheme == dwaLossy && kind == Uint {
			return nil, errDamaged
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// dwaChannels is a chunk's channels by scheme, in the order that they are stored.
type dwaChannels struct {
	deflated, runs []strip
	lossy          [][]strip // each layer's red, green and blue; then the others, alone
}

func sortDWAChannels(strips []strip, rules []dwaRule) (sorted dwaChannels) {
	var lossy []*strip
	layers := map[string][4]*strip{} // by dwaRule.primary
	for i, s := range strips {
		layer, suffix := SplitName(s.name)
		var rule dwaRule
		for _, r := range rules {
			if r.matches(suffix, s.kind) {
				rule = r
			}
		}
		switch rule.scheme {
		case dwaDeflated:
			sorted.deflated = append(sorted.deflated, s)
		case dwaRuns:
			sorted.runs = append(sorted.runs, s)
		case dwaLossy:
			primaries := layers[layer]
			primaries[rule.primary] = &strips[i]
			layers[layer], lossy = primaries, append(lossy, &strips[i])
		}
	}
	grouped := map[*strip]bool{}
	for _, layer := range slices.Sorted(maps.Keys(layers)) {
		if p := layers[layer]; !slices.Contains(p[1:], nil) {
			sorted.lossy = append(sorted.lossy, []strip{*p[1], *p[2], *p[3]})
			grouped[p[1]], grouped[p[2]], grouped[p[3]] = true, true, true
		}
	}
	for _, s := range lossy {
		if !grouped[s] {
			sorted.lossy = append(sorted.lossy, []strip{*s})
		}
	}
	return sorted
}

func totalBytes(strips []strip) (n int) {
	for _, s := range strips {
		n += s.bytes()
	}
	return n
}

// decodeDWA reads DWAA and DWAB. A chunk has eleven counts, the rules that sort
// its channels, and four sections: the deflated channels, the lossy channels'
// AC and DC coefficients, and the run-length coded channels. No count sizes a
// buffer until it has been weighed against the chunk's pixels.
func (d *decoder) decodeDWA(src []byte, size image.Point) error {
	c := cursor{data: src}
	count := func() int { return c.unsigned(8) }
	version, _, deflatedSize, acSize, dcSize, runsSize := count(), count(), count(), count(), count(), count()
	runsInflated, _, acCount, dcCount, acCoding := count(), count(), count(), count(), count()
	if !c.short && version != 2 {
		return fmt.Errorf("version %d is not supported", version)
	}
	rules, err := readDWARules(&c)
	deflated, ac, dc, runs := c.take(deflatedSize), c.take(acSize), c.take(dcSize), c.take(runsSize)
	if err != nil || c.short {
		return errDamaged
	}
	channels := sortDWAChannels(d.strips(size), rules)
	if err := d.readDeflated(channels.deflated, deflated); err != nil {
		return err
	}
	if err := d.readRuns(channels.runs, runs, runsInflated); err != nil {
		return err
	}

	blocks := 0
	for _, group := range channels.lossy {
		blocks += len(group) * dctBlocks(size)
	}
	if dcCount != blocks || acCount < blocks || acCount > 63*blocks {
		return errDamaged
	}
	if blocks == 0 {
		return nil
	}
	if err := d.readAC(ac, acCount, acCoding); err != nil {
		return err
	}
	d.scratch, d.dc = resize(d.scratch, 2*blocks), resize(d.dc, 2*blocks)
	if err := d.inflate(d.scratch, dc); err != nil {
		return err
	}
	unpredict(d.dc, d.scratch)
	stream := coefficients{ac: d.ac, dc: d.dc}
	for _, group := range channels.lossy {
		if err := stream.decode(group); err != nil {
			return err
		}
	}
	if len(stream.ac) > 0 {
		return errDamaged
	}
	return nil
}

func (d *decoder) readDeflated(strips []strip, src []byte) error {
	if len(strips) == 0 {
		return nil
	}
	d.scratch = resize(d.scratch, totalBytes(strips))
	if err := d.inflate(d.scratch, src); err != nil {
		return err
	}
	rest := d.scratch
	for _, s := range strips {
		rest = s.fill(rest)
	}
	return nil
}

func (d *decoder) readRuns(strips []strip, src []byte, inflated int) error {
	total := totalBytes(strips)
	if inflated < 0 || inflated > 2*total {
		return errDamaged
	}
	if total == 0 {
		return nil
	}
	d.scratch = resize(d.scratch, inflated+total)
	runs, rest := d.scratch[:inflated], d.scratch[inflated:]
	if err := d.inflate(runs, src); err != nil {
		return err
	}
	if err := expandRuns(rest, runs); err != nil {
		return err
	}
	for _, s := range strips {
		rest = s.fillByBytes(rest)
	}
	return nil
}

// readAC fills d.ac.
func (d *decoder) readAC(src []byte, count, coding int) error {
	const huffman, deflate = 0, 1
	if err := limit.FileBytes.Check(2 * count); err != nil {
		return fmt.Errorf("once decompressed, %w", err)
	}
	d.ac = resize(d.ac, count)
	switch coding {
	case huffman:
		return d.piz.huffman.decode(d.ac, src)
	case deflate:
		d.scratch = resize(d.scratch, 2*count)
		err := d.inflate(d.scratch, src)
		for i := range d.ac {
			d.ac[i] = le.Uint16(d.scratch[2*i:])
		}
		return err
	}
	return errDamaged
}
