package meshopt_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rendercap/internal/codec/meshopt"
	"rendercap/internal/testkit"
)

// sample is a stream from the makers' encoder, with their decoder's result.
type sample struct {
	meshopt.Stream
	Want []byte
}

func (s sample) String() string {
	return fmt.Sprintf("%s,%s,%#x,%dx%d", s.Mode, s.Filter, s.Data[0], s.Count, s.Stride)
}

func parse(t testing.TB, text []byte) (samples []sample) {
	t.Helper()
	testkit.Must(t, json.Unmarshal(text, &samples))
	if len(samples) == 0 {
		t.Fatal("there are no samples")
	}
	return samples
}

func stored(t testing.TB) []sample {
	t.Helper()
	text, err := os.ReadFile("testdata/streams.json")
	testkit.Must(t, err)
	return parse(t, text)
}

func mustMatch(t *testing.T, samples []sample) {
	t.Helper()
	for _, s := range samples {
		got, err := s.Decode()
		if err != nil || len(got) != len(s.Want) {
			t.Errorf("%v: got %d bytes and the error %v", s, len(got), err)
			continue
		}
		for i := range got {
			if got[i] != s.Want[i] {
				at := i - i%s.Stride
				t.Errorf("%v: element %d is %x, want %x", s, i/s.Stride, got[at:][:s.Stride], s.Want[at:][:s.Stride])
				break
			}
		}
	}
}

func TestStoredStreamsMatchTheMakersDecoder(t *testing.T) { mustMatch(t, stored(t)) }

func TestAStreamOfAnotherLengthIsRefused(t *testing.T) {
	for _, s := range stored(t) {
		whole := s.Data
		s.Data = slices.Insert(slices.Clone(whole), len(whole)-4, 0)
		if _, err := s.Decode(); err == nil {
			t.Errorf("%v decodes with a byte added", s)
		}
		for n := range whole {
			s.Data = whole[:n]
			if _, err := s.Decode(); err == nil {
				t.Errorf("%v decodes when cut to %d bytes", s, n)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const attributes, triangles, indices = meshopt.Attributes, meshopt.Triangles, meshopt.Indices
	padded := func(n int, start ...byte) []byte { return append(start, make([]byte, n)...) }
	for want, s := range map[string]meshopt.Stream{
		`the mode "POINTS"`:        {Mode: "POINTS", Stride: 4},
		`the filter "BLUR"`:        {Mode: attributes, Filter: "BLUR", Stride: 4},
		"not a multiple of 4":      {Mode: attributes, Stride: 6},
		"QUATERNION needs 8":       {Mode: attributes, Filter: meshopt.Quaternion, Stride: 4},
		"COLOR needs 4 or 8":       {Mode: attributes, Filter: meshopt.Color, Stride: 12},
		"needs 2 or 4":             {Mode: indices, Stride: 1},
		"takes no filter":          {Mode: indices, Filter: meshopt.Exponential, Stride: 4},
		"a multiple of 3":          {Mode: triangles, Stride: 2, Count: 4},
		"begins with 0xa2":         {Mode: attributes, Stride: 4, Data: padded(40, 0xa2)},
		"too few for a count":      {Mode: attributes, Stride: 256, Count: 1 << 31, Data: padded(1000, 0xa1)},
		"unknown mode 0x03":        {Mode: attributes, Stride: 4, Count: 1, Data: append(padded(23, 0xa1, 0xaa), 3)},
		"before the first":         {Mode: triangles, Stride: 2, Count: 3, Data: padded(16, 0xe1, 0)},
		"entry 15 of the table":    {Mode: triangles, Stride: 2, Count: 3, Data: append(padded(15, 0xe1, 0xf0), 1)},
		"runs past five bytes":     {Mode: indices, Stride: 2, Count: 1, Data: padded(5, 0xd1, 0x80, 0x80, 0x80, 0x80, 0x80)},
		"2 bytes are left after t": {Mode: indices, Stride: 2, Count: 1, Data: padded(7, 0xd1)},
	} {
		if _, err := s.Decode(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range stored(f) {
		f.Add(s.Data, string(s.Mode), string(s.Filter), s.Count, s.Stride)
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter string, count, stride int) {
		s := meshopt.Stream{Data: slices.Clone(data), Mode: meshopt.Mode(mode), Filter: meshopt.Filter(filter), Count: count, Stride: stride}
		if s.Check() == nil && count*stride > 1024*len(data) {
			t.Fatalf("%d bytes may ask for %d", len(data), count*stride)
		}
		if out, err := s.Decode(); err == nil && len(out) != count*stride {
			t.Errorf("got %d bytes, want %d", len(out), count*stride)
		}
		if !bytes.Equal(s.Data, data) {
			t.Error("decoding changed its input")
		}
	})
}
