package scene

// Budget lets a reader refuse content that a delta cannot add to a scene, before
// it spends memory on that content. It knows only the most that an op can free,
// so the scene may still reject what it lets through. The zero Budget is that of
// an empty scene.
type Budget struct {
	scene *Scene
	held  Weight // at least this much of the scene is left
	taken Weight
}

// Budget returns the budget of the next delta.
func (s *Scene) Budget() Budget { return Budget{scene: s, held: s.weight} }

// Check returns an error that names a limit, unless there is room for w.
func (b *Budget) Check(w Weight) error { return b.held.plus(1, b.taken).plus(1, w).check() }

// Take is Check that also uses the room up.
func (b *Budget) Take(w Weight) error {
	err := b.Check(w)
	if err == nil {
		b.taken = b.taken.plus(1, w)
	}
	return err
}

// TakeCopy is Take for what op holds of its own, if it shares its bulk with the
// op of another placement of the same model.
func (b *Budget) TakeCopy(op Op) error {
	w := Weight{Bytes: assetBytes}
	switch op := op.(type) {
	case *Spawn:
		w = Weight{Objects: 1, Bytes: sizeOf(op.Weights) + sizeOf(op.Owns)}
		if op.Name != nil {
			w.Bytes += len(*op.Name)
		}
	case *SetSkin:
		w.Bytes += sizeOf(op.Joints)
	case *SetClip:
		w.Bytes += sizeOf(op.Channels)
	}
	return b.Take(w)
}

// Free gives back all that op may remove from the scene or replace. An op that
// stores an asset need not have its content yet.
func (b *Budget) Free(op Op) {
	if b.scene == nil {
		return
	}
	switch op := op.(type) {
	case *Clear, *Remove, *MoveGlyphs: // after a move, a slot may hold any bank
		*b = Budget{taken: b.taken}
	case *Update:
		if op.Name != nil || op.Weights != nil {
			b.held.Bytes = 0
		}
	case *Release:
		b.free(op.Asset)
	case *EvictGlyphs:
		b.free(op.Asset)
	case *SetGlyphBank:
		b.free(op.Asset)
		if op.Slot != nil {
			if other, ok := b.scene.slots.bankIn[*op.Slot]; ok && other != op.Asset {
				b.free(other)
			}
		}
	case *SetEnvironment:
		b.free(EnvironmentAsset)
	case *SetTexture:
		b.free(op.Asset)
	case *SetMesh:
		b.free(op.Asset)
	case *SetSkin:
		b.free(op.Asset)
	case *SetClip:
		b.free(op.Asset)
	case *SetTileScene:
		b.free(op.Asset)
	case *UpdateLayer:
		b.free(op.Asset)
	}
}

func (b *Budget) free(id AssetID) {
	w := b.held.plus(-1, weigh(b.scene.assets[id]))
	b.held = Weight{w.Objects, max(w.Cells, 0), max(w.GlyphPixels, 0), max(w.Pixels, 0), max(w.Bytes, 0)}
}

// Refused stands for an op whose content a reader did not load, because a
// [Budget] had no room for it. It makes the scene reject its delta.
type Refused struct {
	// Reason names the op and the limit.
	Reason string `json:"reason"`
}

// Kind returns "refused".
func (*Refused) Kind() string { return "refused" }

func (op *Refused) apply(*Scene) error { return reject(CodeLimit, "%s", op.Reason) }
