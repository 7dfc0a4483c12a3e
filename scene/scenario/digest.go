package scenario

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

// The outlines that are not the scene's own types.
type (
	bankOutline struct {
		Asset  scene.AssetID `json:"asset"`
		Slot   *int          `json:"slot,omitzero"`
		Width  int           `json:"width"`
		Height int           `json:"height"`
		Tile   [2]int        `json:"tile"`
	}
	clipOutline struct {
		Asset scene.AssetID `json:"asset"`
		scene.ClipOutline
	}
)

// AppendByDigest appends an op, other than a group, as a delta log has it: with
// the digest of its asset, if that is valid, in place of the bulk. It also writes
// an op that a scene would reject.
func AppendByDigest(b []byte, op scene.Op) ([]byte, error) {
	if longer, ok := appendMove(b, op); ok {
		return longer, nil
	}
	if isNil(op) {
		return append(b, `{"op":""}`...), nil
	}
	var outline any = op
	var digest scene.Hash
	if asset, _ := carried(op); asset != nil {
		digest = asset.Digest()
		switch op := op.(type) {
		case *scene.SetMesh:
			outline = &scene.SetMesh{Asset: op.Asset}
		case *scene.SetTexture:
			outline = &scene.SetTexture{Asset: op.Asset}
		case *scene.SetShader:
			outline = &wireShader{Asset: op.Asset, Name: op.Name, Params: op.Params}
		case *scene.SetSkin:
			outline = &scene.SetSkin{Asset: op.Asset, Skin: &scene.Skin{Joints: op.Joints}}
		case *scene.SetEnvironment:
			outline = &scene.SetEnvironment{Intensity: op.Intensity, Rotation: op.Rotation, Studio: op.Studio}
		case *scene.SetGlyphBank:
			outline = &bankOutline{op.Asset, op.Slot, op.Width, op.Height, op.Tile}
		case *scene.SetClip:
			if outline = (&scene.SetClip{Asset: op.Asset}); digest != (scene.Hash{}) {
				outline = &clipOutline{op.Asset, op.Outline()}
			}
		}
		if digest != (scene.Hash{}) {
			if with, ok := measured(op); ok {
				outline = &with
			}
		}
	}
	keys, err := json.Marshal(outline, badText)
	if err != nil {
		if keys, err = json.Marshal(outline, badText, nonFinite); err != nil {
			return nil, err
		}
	}
	return appendObject(b, op.Kind(), digest, keys), nil
}

// badText writes U+FFFD for the bad bytes of a text that is not UTF-8.
var badText = jsontext.AllowInvalidUTF8(true)

// nonFinite writes the numbers that JSON lacks as "NaN", "+Inf" and "-Inf".
var nonFinite = json.WithMarshalers(json.JoinMarshalers(
	json.MarshalFunc(func(v float32) ([]byte, error) { return floatText(float64(v), 32), nil }),
	json.MarshalFunc(func(v float64) ([]byte, error) { return floatText(v, 64), nil }),
))

func floatText(v float64, bits int) []byte {
	text := strconv.FormatFloat(v, 'g', -1, bits)
	if math.IsNaN(v) || math.IsInf(v, 0) {
		text = strconv.Quote(text)
	}
	return []byte(text)
}

// DecodeByDigest undoes [AppendByDigest] for an op that a scene accepted, given its
// name, its digest in hex, and a valid JSON object of its other keys. It reads no
// file. A log may be newer than its reader, so it passes over an unknown key, and
// returns nil for an unknown op.
func DecodeByDigest(name, sha256 string, keys jsontext.Value) (scene.Op, error) {
	if len(keys) == 0 {
		keys = jsontext.Value("{}")
	}
	if name == "update" {
		if move := new(moves).decode(appendObject(make([]byte, 0, len(keys)+16), name, scene.Hash{}, keys)); move != nil {
			return move, nil
		}
	}
	sum, err := hex.DecodeString(sha256)
	if err != nil {
		return nil, fmt.Errorf("sha256: %w", err)
	}
	var digest scene.Hash
	copy(digest[:], sum)
	kind := kindNamed([]byte(name))
	if kind == nil {
		return nil, nil //nolint:nilnil // as documented
	}
	_, wire := kind.start()
	if name == "clip" {
		wire = new(clipOutline)
	}
	if err := json.Unmarshal(keys, wire); err != nil {
		return nil, err
	}
	switch w := wire.(type) {
	case *wireMesh:
		return &scene.SetMesh{Asset: w.Asset, Mesh: scene.ByDigest(new(scene.Mesh), digest)}, nil
	case *wireShader:
		return &scene.SetShader{Asset: w.Asset, Shader: scene.ByDigest(&scene.Shader{Stage: scene.Stage(name), Name: w.Name, Params: w.Params}, digest)}, nil
	case *wireTexture:
		return &scene.SetTexture{Asset: w.Asset, Texture: scene.ByDigest(new(scene.Texture), digest)}, nil
	case *scene.SetSkin:
		scene.ByDigest(w.Skin, digest)
	case *wireEnvironment:
		if sha256 != "" {
			w.EnvironmentMap = scene.ByDigest(new(scene.EnvironmentMap), digest)
		}
		return &w.SetEnvironment, nil
	case *wireGlyphBank:
		w.GlyphBank = scene.ByDigest(cmp.Or(w.GlyphBank, new(scene.GlyphBank)), digest)
		return &w.SetGlyphBank, nil
	case *clipOutline:
		return &scene.SetClip{Asset: w.Asset, Clip: w.ByDigest(digest)}, nil
	case *wireTileScene:
		w.TileScene = cmp.Or(w.TileScene, new(scene.TileScene))
		return &w.SetTileScene, nil
	case *wirePlay:
		return new(Decoder).play(w)
	}
	op, _ := wire.(scene.Op) // a font or a model is logged as the ops that it became
	return op, nil
}
