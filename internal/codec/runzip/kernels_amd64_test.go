package runzip

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestEveryProcessorGivesTheSameBytes(t *testing.T) {
	defer func(was bool) { fast = was }(fast)
	rng := rand.New(rand.NewPCG(3, 4))
	var p []byte
	for len(p) < 3*pieceBytes {
		p = append(p, bytes.Repeat([]byte{byte(rng.Uint32()), 255}, rng.IntN(1<<rng.IntN(12)))...)
		for range rng.IntN(100) {
			p = append(p, byte(rng.Uint32()))
		}
	}
	stream := func() []byte {
		var z Writer
		z.Begin(nil)
		deltas := make([]byte, len(p)-1)
		for n := range 200 {
			Subtract(deltas[:n], p[n+1:], p[n:], 0)
			z.Add(deltas[:n])
		}
		Subtract(deltas, p[1:], p, 128)
		z.Add(deltas)
		return z.End()
	}
	want := stream()
	fast = false
	if !bytes.Equal(stream(), want) {
		t.Error("the portable loops give another stream")
	}
}
