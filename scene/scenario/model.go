package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"rendercap/scene"
	"rendercap/scene/gltf"
)

type wireModel struct {
	ID      scene.ObjectID `json:"id"`
	File    string         `json:"file" doc:"A .gltf or .glb file."`
	Variant string         `json:"variant,omitzero" doc:"The name of one of the model's material variants."`
	scene.Props
	FirstID    *scene.ObjectID `json:"first_id,omitzero" doc:"The first id of the model's objects. The default is 1000000000 + id * 100000."`
	FirstAsset *scene.AssetID  `json:"first_asset,omitzero" doc:"The first id of the model's assets. The default is 1000000000 + id * 100000."`
}

// By default each model has a block of ids that follows from its own id, so
// that the ids do not depend on what was placed before.
const (
	firstBlock = 1_000_000_000
	blockSize  = 100_000
)

func (d *Decoder) model(w *wireModel) (scene.Op, error) {
	model, err := d.loaded.models.Get([2]string{w.File, w.Variant}, func() (*gltf.Model, error) { return d.loadModel(w.File, w.Variant) })
	if _, ok := errors.AsType[*gltf.UnknownVariantError](err); ok {
		return nil, at("/variant", err)
	}
	if err != nil {
		return nil, at("/file", err)
	}
	objects, assets := model.IDCounts()
	if err := d.loaded.note(d.loaded.budget.Check(scene.Weight{Objects: 1 + model.ObjectCount()})); err != nil {
		return nil, err
	}
	place := gltf.Placement{Parent: w.ID}
	if place.FirstObject, err = firstID("first_id", w.FirstID, w.ID, objects, math.MaxUint32); err != nil {
		return nil, err
	}
	if place.FirstAsset, err = firstID("first_asset", w.FirstAsset, w.ID, assets, math.MaxInt32); err != nil {
		return nil, err
	}
	owned := model.AssetIDs(place)
	root := &scene.Spawn{ID: w.ID, Props: w.Props, Owns: owned}
	ops := slices.Insert(model.Ops(place), 0, scene.Op(root))
	for _, op := range ops {
		if err := d.loaded.note(d.loaded.budget.TakeCopy(op)); err != nil {
			return nil, err
		}
	}
	return &scene.Group{Name: "model", ID: w.ID, File: w.File, Fresh: owned, Ops: ops}, nil
}

// firstID returns where a run of count ids begins: at given, or else at the
// block of the model's id. The run may not go past last.
func firstID[T scene.ObjectID | scene.AssetID](key string, given *T, id scene.ObjectID, count, last int64) (T, error) {
	highest := last - max(count, 1) + 1
	if given != nil {
		if *given < 1 || int64(*given) > highest {
			return 0, at("/"+key, fmt.Errorf("want 1 to %d, since the model needs %d ids", highest, count))
		}
		return *given, nil
	}
	first := firstBlock + int64(id)*blockSize
	if count > blockSize || first > highest {
		return 0, at("/id", fmt.Errorf("the %d ids that the model needs do not fit the default range of id %d; give %q", count, id, key))
	}
	return T(first), nil
}

// admitModel leaves the room for objects to each placement.
func (d *Decoder) admitModel(w scene.Weight) error {
	if err := d.loaded.note(d.loaded.budget.Check(w)); err != nil {
		return err
	}
	w.Objects = 0
	return d.loaded.admit(w)
}

func (d *Decoder) loadModel(rel, variant string) (*gltf.Model, error) {
	if d.loaded.refusal != nil {
		return nil, d.loaded.refusal
	}
	if d.options.Files != nil {
		if _, err := d.read(rel); errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		return nil, errors.New("a model can only be read from disk")
	}
	path, err := d.dir.Locate(rel)
	if err != nil {
		return nil, err
	}
	model, err := gltf.Load(path, gltf.Options{Admit: d.admitModel, AssetRoot: d.options.AssetRoot, Variant: variant, Via: d.dir.Entry(rel).Traced()})
	if err != nil {
		return nil, err
	}
	for _, warning := range model.Warnings {
		if !d.warned[warning] {
			d.warnings, d.warned[warning] = append(d.warnings, warning), true
		}
	}
	return model, nil
}
