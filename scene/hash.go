package scene

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math"
	"math/bits"
	"strconv"

	"github.com/go-json-experiment/json"

	"rendercap/internal/floats"
)

// Hash is a SHA-256 value.
type Hash [sha256.Size]byte

// String returns 64 lower-case hex digits.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Hash identifies the scene's content, whatever deltas led to it. It costs in
// proportion to what has changed since the last call.
//
// Baselines store it, so a field that is added must leave the hash of a scene
// that does not use it alone.
func (s *Scene) Hash() Hash {
	for i, n := range s.stale {
		n.hash, n.staleIndex = s.hasher.object(&n.Object), 0
		s.sum.add(n.hash)
		s.stale[i] = nil
	}
	s.stale = s.stale[:0]

	h, c := &s.hasher, &s.camera
	h.start('S', uint32(c.Parent))
	for _, word := range s.sum {
		h.buf = binary.LittleEndian.AppendUint64(h.buf, word)
	}
	h.floats(c.Eye[:]...).floats(c.Target[:]...).floats(c.Up[:]...).floats(c.FOV, c.Height, c.Near, c.Far)
	if s.bound != NoAsset {
		h.tag('b').words(uint32(s.bound))
	}
	return h.sum()
}

// markStale takes a node out of the sum until the next Hash.
func (s *Scene) markStale(n *node) {
	if n.staleIndex == 0 {
		s.sum.sub(n.hash)
		s.stale = append(s.stale, n)
		n.staleIndex = int32(len(s.stale))
	}
}

// forgetHash takes a node out of the sum for good.
func (s *Scene) forgetHash(n *node) {
	s.markStale(n)
	last := len(s.stale) - 1
	s.stale[n.staleIndex-1] = s.stale[last]
	s.stale[last].staleIndex = n.staleIndex
	s.stale[last] = nil
	s.stale = s.stale[:last]
}

// hashSum adds hashes modulo 2^256, so that parts come and go in any order.
type hashSum [4]uint64

func (s *hashSum) add(h Hash) {
	var carry uint64
	for i := range s {
		s[i], carry = bits.Add64(s[i], binary.LittleEndian.Uint64(h[8*i:]), carry)
	}
}

func (s *hashSum) sub(h Hash) {
	var borrow uint64
	for i := range s {
		s[i], borrow = bits.Sub64(s[i], binary.LittleEndian.Uint64(h[8*i:]), borrow)
	}
}

// hasher hashes small values through one reused buffer.
type hasher struct{ buf []byte }

func (h *hasher) start(tag byte, id uint32) {
	h.buf = h.buf[:0]
	h.tag(tag).words(id)
}

// tag starts an optional part.
func (h *hasher) tag(tag byte) *hasher {
	h.buf = append(h.buf, tag)
	return h
}

func (h *hasher) words(values ...uint32) *hasher {
	for _, v := range values {
		h.buf = binary.LittleEndian.AppendUint32(h.buf, v)
	}
	return h
}

func (h *hasher) floats(values ...float32) *hasher {
	for _, v := range values {
		h.words(math.Float32bits(v))
	}
	return h
}

func (h *hasher) text(s string) *hasher {
	h.words(uint32(len(s)))
	h.buf = append(h.buf, s...)
	return h
}

func (h *hasher) sum() Hash { return sha256.Sum256(h.buf) }

func (h *hasher) asset(id AssetID, a Asset) Hash {
	digest := a.Digest()
	h.start('A', uint32(id))
	h.text(a.noun())
	h.buf = append(h.buf, digest[:]...)
	return h.sum()
}

func (h *hasher) object(o *Object) Hash {
	h.start('O', uint32(o.ID))
	h.words(uint32(o.Parent), uint32(o.Mesh), uint32(o.Material), uint32(o.Skin))
	h.floats(o.Position[:]...).floats(o.Rotation[:]...).floats(o.Scale[:]...).text(o.Name)
	if o.Hidden {
		h.tag('h')
	}
	if o.Shadowless {
		h.tag('c')
	}
	if o.Unshadowed {
		h.tag('r')
	}
	if o.Matrix != nil {
		h.tag('m').floats(o.Matrix[:]...)
	}
	if len(o.Weights) > 0 {
		h.tag('w').words(uint32(len(o.Weights))).floats(o.Weights...)
	}
	if l := o.Light; l != nil {
		h.tag('l').text(string(l.Type)).floats(l.Color[:]...).floats(l.Direction[:]...)
		h.floats(l.Intensity, l.Range, l.InnerAngle, l.OuterAngle)
		if l.Shadows != nil {
			h.tag('s').text(strconv.FormatBool(*l.Shadows))
		}
	}
	if o.Emitter != nil {
		h.emitter(o.Emitter)
	}
	for _, id := range o.Owns {
		h.tag('o').words(uint32(id))
	}
	return h.sum()
}

// digester hashes an asset's bulk data.
type digester struct{ hash.Hash }

func digest(write func(*digester)) Hash {
	d := digester{sha256.New()}
	write(&d)
	return Hash(d.Sum(nil))
}

// hashSlice hashes the length and memory of values, which hold no pointers or
// padding.
func hashSlice[T any](d *digester, values []T) {
	d.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(values))))
	d.Write(floats.Bytes(values))
}

// appendSlice appends what hashSlice would hash.
func appendSlice[T any](b []byte, values []T) []byte {
	return append(binary.LittleEndian.AppendUint64(b, uint64(len(values))), floats.Bytes(values)...)
}

// json hashes a small struct that has passed validation.
func (d *digester) json(v any) {
	if err := json.MarshalWrite(d, v); err != nil {
		panic("scene: a validated value cannot be encoded: " + err.Error())
	}
}
