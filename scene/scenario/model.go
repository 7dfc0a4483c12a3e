package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"math"

	"rendercap/internal/limit"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

type wireModel struct {
	ID   scene.ObjectID `json:"id"`
	File string         `json:"file" doc:"A .gltf or .glb file."`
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
	model, err := d.loaded.models.Get(w.File, func() (*gltf.Model, error) { return d.loadModel(w.File) })
	if err != nil {
		return nil, at("/file", err)
	}
	objects, assets := idCounts(model)
	d.loaded.objects += 1 + int(objects)
	if err := limit.Objects.Check(d.loaded.objects); err != nil {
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
	return &scene.Group{
		Name: "model", ID: w.ID, File: w.File, Fresh: owned,
		Ops: append([]scene.Op{root}, model.Ops(place)...),
	}, nil
}

// idCounts returns how many object ids and asset ids a placement covers.
func idCounts(model *gltf.Model) (objects, assets int64) {
	for _, op := range model.Ops(gltf.Placement{}) {
		switch op := op.(type) {
		case *scene.Spawn:
			objects = max(objects, int64(op.ID))
		case *scene.SetLight:
			objects = max(objects, int64(op.ID))
		}
	}
	return objects, int64(len(model.AssetIDs(gltf.Placement{})))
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

func (d *Decoder) loadModel(rel string) (*gltf.Model, error) {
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
	model, err := gltf.Load(path, gltf.Options{AssetRoot: d.options.AssetRoot})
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
