package scene

import "fmt"

// Group is several ops that count as one in reports, such as those that place
// a model.
type Group struct {
	// Name is the op's name in a scenario; it defaults to "group".
	Name string
	// ID and File say what the group stands for. They only describe it.
	ID   ObjectID
	File string
	// Fresh lists assets that must not exist yet, so that Ops cannot replace
	// another's by accident.
	Fresh []AssetID
	Ops   []Op
}

// Kind returns the group's name.
func (op *Group) Kind() string {
	if op.Name == "" {
		return "group"
	}
	return op.Name
}

func (op *Group) apply(s *Scene) error {
	for _, id := range op.Fresh {
		if a := s.assets[id]; a != nil {
			return reject(CodeAssetExists, "it needs asset id %d, which a %s already has", id, a.noun())
		}
	}
	for i, part := range op.Ops {
		if part == nil {
			return fmt.Errorf("its op %d is nil", i)
		}
		if err := s.do(part); err != nil {
			return rejection(0, i, fmt.Errorf("%s: %w", part.Kind(), err), part.Kind())
		}
	}
	return nil
}
