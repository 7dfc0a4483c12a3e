package scenario

import (
	"bytes"
	"strconv"

	"rendercap/scene"
)

// scanner reads the plainest JSON quickly. It is the text that is still to be read.
type scanner []byte

func (s *scanner) skipSpace() {
	for len(*s) > 0 && (*s)[0] <= ' ' {
		*s = (*s)[1:]
	}
}

// take reads token if it comes next.
func (s *scanner) take(token string) bool {
	s.skipSpace()
	if len(*s) < len(token) || string((*s)[:len(token)]) != token {
		return false
	}
	*s = (*s)[len(token):]
	return true
}

// opName reads the start of an op whose first key is "op", and returns its name,
// undecoded. For any other text it returns nil.
func (s *scanner) opName() (name []byte) {
	if s.take(`{`) && s.take(`"op"`) && s.take(`:`) && s.take(`"`) {
		name, *s, _ = bytes.Cut(*s, []byte(`"`))
	}
	return name
}

// number reads the characters that a number may have.
func (s *scanner) number() []byte {
	s.skipSpace()
	text, n := *s, 0
	for ; n < len(text); n++ {
		if c := text[n]; c-'0' > 9 && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			break
		}
	}
	*s = text[n:]
	return text[:n]
}

// id reads a colon and an id above 0.
func (s *scanner) id() (scene.ObjectID, bool) {
	if !s.take(`:`) {
		return 0, false
	}
	id, err := strconv.ParseUint(string(s.number()), 10, 32)
	return scene.ObjectID(id), err == nil && id > 0
}

// floats reads a colon and an array that fills out.
func (s *scanner) floats(out []float32) bool {
	if !s.take(`:`) || !s.take(`[`) {
		return false
	}
	for i := range out {
		if i > 0 && !s.take(`,`) {
			return false
		}
		v, err := strconv.ParseFloat(string(s.number()), 32)
		if err != nil {
			return false
		}
		out[i] = float32(v)
	}
	return s.take(`]`)
}
