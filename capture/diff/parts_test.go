package diff

import "testing"

func TestEveryPartOfAnEXRIsCompared(t *testing.T) {
	const (
		first  = "--pattern constant:color=1,1,1 16x16 3 -d half --compression dwaa"
		second = first + " --pattern constant:color=1,2,3 16x16 3 --attrib oiio:subimagename extra"
	)
	two := made(t, "a.exr", second+" --siappend")
	wantSummary(t, two, made(t, "b.exr", second+" --siappend"), Options{}, "identical")
	wantSummary(t, made(t, "b.exr", first), two, Options{}, "different: only B has channels extra/B, extra/G, extra/R")
	wantSummary(t, two, made(t, "b.exr", second+" --fill:color=1,9,3 2x2+0+0 --siappend"), Options{}, "different: changed channel")
	wantSummary(t, two, made(t, "b.exr", second+" --origin +20+0 --siappend"), Options{},
		"different: changed channels extra/B, extra/G, extra/R; 256 pixels changed outside")
}
