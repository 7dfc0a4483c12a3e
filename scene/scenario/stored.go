package scenario

import (
	"errors"
	"fmt"
	"path"

	"github.com/go-json-experiment/json"

	"rendercap/internal/assetfs"
	"rendercap/internal/jsonx"
	"rendercap/scene"
	"rendercap/scene/gltf"
)

type wireStored struct {
	Asset  scene.AssetID `json:"asset"`
	File   string        `json:"file" doc:"The list of a stored model's files, which stand beside it under their hashes."`
	Digest string        `json:"digest" doc:"That of the asset, as the delta log has it."`
}

// storedModel is the file that a stored op names.
type storedModel struct {
	Model   string            `json:"model"`
	Variant string            `json:"variant,omitzero"`
	Files   map[string]string `json:"files"`
}

func (d *Decoder) stored(w *wireStored) (scene.Op, error) {
	assets, err := d.loaded.stored.Get(w.File, func() (map[string]scene.Asset, error) { return d.loadStored(w.File) })
	if err != nil {
		return nil, at("/file", err)
	}
	switch a := assets[w.Digest].(type) {
	case *scene.Mesh:
		return &scene.SetMesh{Asset: w.Asset, Mesh: a}, nil
	case *scene.Texture:
		return &scene.SetTexture{Asset: w.Asset, Texture: a}, nil
	case *scene.Clip:
		return &scene.SetClip{Asset: w.Asset, Clip: a}, nil
	}
	return nil, at("/digest", errors.New("the stored model has no such mesh, texture or clip"))
}

// loadStored returns the bulk of a stored model, by digest.
func (d *Decoder) loadStored(rel string) (map[string]scene.Asset, error) {
	list, err := load(d, rel, func(data []byte) (*storedModel, error) {
		list := new(storedModel)
		return list, jsonx.Unmarshal(data, list)
	})
	if err != nil {
		return nil, err
	}
	via := d.dir.Entry(rel).Traced()
	via.Name, via.Reads = list.Model, nil // d.read notes the files, under their hashes
	via.Store = &assetfs.Store{Hashes: list.Files, Fetch: func(hash string) ([]byte, error) { return d.read(path.Join(path.Dir(rel), hash)) }}
	model, err := gltf.Load(list.Model, gltf.Options{Admit: d.admitModel, Variant: list.Variant, Via: via})
	if err != nil {
		return nil, err
	}
	assets := map[string]scene.Asset{}
	for digest, a := range model.Bulk() {
		scene.SetOrigin(a, via.Origin)
		assets[digest.String()] = a
	}
	return assets, nil
}

// shelf writes the assets that have an origin by reference to their files.
type shelf struct {
	dir string
	put func(hash string, data []byte) error
	// last spares hashing a model's files for each of its assets, and holds on to no other model.
	last     *assetfs.Origin
	lastFile string
}

// StoreIn is for rendercap's own use. An asset that has a [scene.OriginOf] is then not written
// inline. Put gets its files, maybe more than once, and must store each under its
// hash in dir, which is relative to the scenario and has slashes.
func (w *Writer) StoreIn(dir string, put func(hash string, data []byte) error) {
	w.shelf = &shelf{dir: dir, put: put}
}

// keys returns the name and the keys of an op that stands for op, or no name if it must be inline.
func (s *shelf) keys(op scene.Op) (kind string, keys []byte, err error) {
	if s == nil {
		return "", nil, nil
	}
	asset, _ := carried(op)
	origin := scene.OriginOf(asset)
	if origin == nil {
		return "", nil, nil
	}
	if origin != s.last {
		file, err := s.store(origin)
		if err != nil {
			return "", nil, err
		}
		s.last, s.lastFile = origin, s.dir+"/"+file
	}
	stored := wireStored{File: s.lastFile, Digest: asset.Digest().String()}
	switch op := op.(type) {
	case *scene.SetEnvironment:
		bare := *op
		bare.EnvironmentMap = nil
		keys, err = json.Marshal(&wireEnvironment{bare, &s.lastFile})
		return op.Kind(), keys, err
	case *scene.SetTexture:
		if stored.Asset = op.Asset; origin.Model == "" {
			keys, err = json.Marshal(&wireTexture{scene.SetTexture{Asset: op.Asset}, &s.lastFile})
			return op.Kind(), keys, err
		}
	case *scene.SetMesh:
		stored.Asset = op.Asset
	case *scene.SetClip:
		stored.Asset = op.Asset
	}
	keys, err = json.Marshal(&stored)
	return "stored", keys, err
}

// store puts the files of o, and returns the hash of the image or of the model's list.
func (s *shelf) store(o *assetfs.Origin) (hash string, err error) {
	list := storedModel{Model: o.Model, Variant: o.Variant, Files: map[string]string{}}
	for name, data := range o.Files {
		hash = assetfs.Hash(data)
		if err := s.put(hash, data); err != nil {
			return "", fmt.Errorf("storing %s: %w", name, err)
		}
		list.Files[name] = hash
	}
	if o.Model == "" {
		return hash, nil
	}
	data, err := json.Marshal(&list, json.Deterministic(true), badText)
	if err != nil {
		return "", err
	}
	hash = assetfs.Hash(data)
	return hash, s.put(hash, data)
}
