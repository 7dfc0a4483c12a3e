package scene

import (
	"strconv"
	"strings"
)

// ByDigest makes outline, a new mesh, texture, skin, glyph bank or environment map
// that lacks its bulk, stand for the asset that has this digest. A scene takes it
// on trust, and hashes as it would with the whole asset. No engine can draw it.
func ByDigest[A interface {
	Asset
	trust(Hash)
}](outline A, digest Hash) A {
	outline.trust(digest)
	return outline
}

// KeepByDigest leaves a valid texture with only its size and digest, for all who
// hold it. Scenes keep their hash. An engine must have made its own copy.
func (t *Texture) KeepByDigest() {
	if t.seal() == nil {
		t.Pixels, t.Mips = nil, make([][]byte, len(t.Mips)) // their number is part of its weight
	}
}

func (s *sealed) trust(digest Hash)         { s.once.Do(func() { s.digest = digest }) }
func (m *Mesh) trust(digest Hash)           { m.sealed.trust(digest) }
func (t *Texture) trust(digest Hash)        { t.sealed.trust(digest) }
func (k *Skin) trust(digest Hash)           { k.sealed.trust(digest) }
func (b *GlyphBank) trust(digest Hash)      { b.sealed.trust(digest) }
func (m *EnvironmentMap) trust(digest Hash) { m.sealed.trust(digest) }

// ClipOutline is a clip with a digest in place of each channel's keyframes.
type ClipOutline struct {
	Name string `json:"name,omitzero"`
	// Duration is in seconds.
	Duration float64          `json:"duration"`
	Playback *Playback        `json:"playback,omitzero"`
	Channels []channelOutline `json:"channels"`
}

type channelOutline struct {
	Object   ObjectID    `json:"object,omitzero"`
	Material *AssetID    `json:"material,omitzero"`
	Path     ChannelPath `json:"path"`
	SHA256   string      `json:"sha256"`
	// Essence is a digest that leaves out which object or material it drives. The first release logged none.
	Essence string `json:"essence,omitzero"`
}

func (c Channel) essence() string {
	if c.Node = 0; c.Material != nil {
		c.Material = new(AssetID(1))
	} else if c.Object != 0 {
		c.Object = 1
	}
	return (&Clip{Channels: []Channel{c}}).Digest().String()[:16]
}

// Outline returns that of a valid clip that has its keyframes.
func (c *Clip) Outline() ClipOutline {
	o := ClipOutline{Name: c.Name, Duration: c.Duration(), Playback: c.Playback}
	for i, ch := range c.Channels {
		alone := Clip{Channels: c.Channels[i : i+1]}
		o.Channels = append(o.Channels, channelOutline{ch.Object, ch.Material, ch.Path, alone.Digest().String(), ch.essence()})
	}
	return o
}

// ByDigest returns a clip that stands for the one with this digest. It plays and
// stops, which changes its digest otherwise than the whole clip's, and an
// [Animator] can give its [Animator.Samples] but not its pose.
func (o ClipOutline) ByDigest(digest Hash) *Clip {
	c := &Clip{Name: o.Name, Playback: o.Playback, keyframes: map[string]string{}}
	end := []float32{float32(o.Duration)}
	for _, ch := range o.Channels {
		bare := Channel{Object: ch.Object, Material: ch.Material, Path: ch.Path, Times: end}
		c.Channels, c.keyframes[bare.field()] = append(c.Channels, bare), ch.SHA256
	}
	c.keys.trust(digest)
	c.sealed.trust(digest)
	return c
}

// channelDigests returns the digest of each channel, by its field.
func (c *Clip) channelDigests() map[string]string {
	if known := c.source().keyframes; known != nil {
		return known
	}
	return c.Outline().ByDigest(Hash{}).keyframes
}

// field names the field of a clip that holds the channel's keyframes.
func (c *Channel) field() string {
	return ChannelPrefix + strconv.FormatInt(c.id(), 10) + "." + string(c.Path)
}

// ChannelField names the field of a clip that holds the keyframes of an object's channel.
func ChannelField(id ObjectID, path ChannelPath) string {
	return (&Channel{Object: id, Path: path}).field()
}

// ChannelTarget returns the part that a clip's field drives, if the field is a channel.
func ChannelTarget(field string) (Part, bool) {
	rest, ok := strings.CutPrefix(field, ChannelPrefix)
	number, path, _ := strings.Cut(rest, ".")
	id, err := strconv.ParseInt(number, 10, 64)
	part, _ := ChannelPath(path).target(id)
	return part, ok && err == nil
}
