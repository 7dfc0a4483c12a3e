package scene

import (
	"fmt"
	"sync"

	"rendercap/internal/assetfs"
)

// Asset is shared, immutable content, such as a *Mesh, *Texture or *Material.
type Asset interface {
	// Digest is the SHA-256 of the asset's content.
	Digest() Hash
	// noun names the kind in messages. It works on a nil pointer.
	noun() string
	// seal validates and hashes the asset, once.
	seal() error
	// op returns the op that stores the asset.
	op(AssetID) Op
}

// sealed keeps the outcome of validating and hashing an asset, so that large
// content costs once however many scenes or deltas carry it.
type sealed struct {
	once   sync.Once
	err    error
	digest Hash
	origin *assetfs.Origin // see [SetOrigin]
}

func (s *sealed) do(check func() error, hash func(*digester)) error {
	s.once.Do(func() {
		if s.err = check(); s.err == nil {
			s.digest = digest(hash)
		}
	})
	return s.err
}

// sum returns the digest, given the result of sealing; invalid content has none.
func (s *sealed) sum(err error) Hash {
	if err != nil {
		return Hash{}
	}
	return s.digest
}

// setAsset validates a and stores it, replacing an asset of the same kind.
func setAsset[T any, P interface {
	*T
	Asset
}](s *Scene, id AssetID, a P) error {
	if a == nil {
		return fmt.Errorf("the %s has no content", a.noun())
	}
	if reserved(id, a) {
		return fmt.Errorf("asset id %d is reserved", id)
	}
	if old := s.assets[id]; old != nil && old.noun() != a.noun() {
		return reject(CodeAssetKind, "asset %d is a %s; release it before using its id for a %s", id, old.noun(), a.noun())
	}
	if err := a.seal(); err != nil {
		return err
	}
	s.putAsset(id, a)
	return s.weight.check()
}

// putAsset stores a, or releases the asset if a is nil, undoably.
func (s *Scene) putAsset(id AssetID, a Asset) {
	old := s.assets[id]
	s.touchAsset(id)
	s.wroteAsset(id, old, a)
	s.storeAsset(id, a)
	s.onRollback(func() { s.storeAsset(id, old) })
	s.pinJoints(old, -1)
	s.pinJoints(a, 1)
	if a == nil {
		s.placeBank(id, noSlot)
	}
}

func (s *Scene) storeAsset(id AssetID, a Asset) {
	if old := s.assets[id]; old != nil {
		s.sum.sub(s.hasher.asset(id, old))
		s.countTextures(old, -1)
		s.countWeight(old, -1)
		delete(s.assets, id)
	}
	if a != nil {
		s.sum.add(s.hasher.asset(id, a))
		s.countTextures(a, 1)
		s.countWeight(a, 1)
		s.assets[id] = a
	}
	s.layout++
}

func findAsset[T Asset](s *Scene, id AssetID) (T, error) {
	found := s.assets[id]
	a, ok := found.(T)
	switch {
	case found == nil:
		return a, reject(CodeUnknownAsset, "there is no %s %d", a.noun(), id)
	case !ok:
		return a, reject(CodeAssetKind, "asset %d is a %s, not a %s", id, found.noun(), a.noun())
	}
	return a, nil
}

// optionalAsset is findAsset, but gives nil for NoAsset.
func optionalAsset[T Asset](s *Scene, id AssetID) (a T, err error) {
	if id == NoAsset {
		return a, nil
	}
	return findAsset[T](s, id)
}

// Release removes an asset that nothing uses.
type Release struct {
	Asset AssetID `json:"asset"`
}

// Kind returns "release".
func (*Release) Kind() string { return "release" }

func (op *Release) apply(s *Scene) error {
	a := s.assets[op.Asset]
	if a == nil {
		return reject(CodeUnknownAsset, "there is no asset %d", op.Asset)
	}
	if n := s.uses[op.Asset]; n > 0 {
		return reject(CodeAssetInUse, "%s %d is still in use, in %d places", a.noun(), op.Asset, n)
	}
	s.putAsset(op.Asset, nil)
	return nil
}
