package scene

import "fmt"

// Ignored says that a model holds an extension that is not drawn. It changes
// nothing, not even the hash: it stands in the delta log, where a diff finds it.
type Ignored struct {
	// ID is the object that the model was placed under; 0 if it is the input.
	ID        ObjectID `json:"id,omitzero"`
	Extension string   `json:"extension"`
	// Digest stands for all that the extension says in the model.
	Digest string `json:"digest"`
}

// Kind returns "ignored".
func (*Ignored) Kind() string { return "ignored" }

func (op *Ignored) apply(*Scene) error {
	if op.Digest == "" {
		return fmt.Errorf("the digest of %.80q is empty", op.Extension)
	}
	return nil
}
