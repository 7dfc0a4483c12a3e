//go:build shareddata

package meshopt_test

import (
	"testing"

	"rendercap/internal/testkit"
)

// The counts lie at the edges of groups and blocks.
func TestFreshStreamsMatchTheMakersDecoder(t *testing.T) {
	mustMatch(t, parse(t, testkit.Node(t, "testdata/streams.mjs", "1,15,16,17,64,65,255,256,257,1000,20001")))
}

func BenchmarkDecode(b *testing.B) {
	for _, s := range parse(b, testkit.Node(b, "testdata/streams.mjs", "100000", "few")) {
		b.Run(s.String(), func(b *testing.B) {
			b.SetBytes(int64(len(s.Want)))
			for b.Loop() {
				_, err := s.Decode()
				testkit.Must(b, err)
			}
		})
	}
}
