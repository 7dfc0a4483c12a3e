package scenario

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rendercap/scene"
)

type wirePlay struct {
	scene.Play
	Clip clipName `json:"clip,omitzero" doc:"A name or an index among the object's clips. The default is the first."`
}

// clipName is a name, or an index written as a number or as a string.
type clipName string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (c *clipName) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '0' {
		return json.UnmarshalDecode(dec, (*string)(c))
	}
	var index uint32
	err := json.UnmarshalDecode(dec, &index)
	*c = clipName(strconv.FormatUint(uint64(index), 10))
	return err
}

func (*Decoder) play(w *wirePlay) (scene.Op, error) {
	w.Play.Clip = string(w.Clip)
	return &w.Play, nil
}
