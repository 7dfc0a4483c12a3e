package scenario

import (
	"reflect"

	"rendercap/scene"
)

// ops lists what a scenario can say. It drives both decoding and the schema.
//
// Two liberties do not show in the wire types. A colour may have 3 or 4 numbers
// (see colorKeys), and an op's mesh, material and skin may be null.
var ops = []opKind{
	plain[scene.SetCamera]("Changes the given fields of the camera."),
	form("mesh", "Adds or replaces a mesh: a named shape, or vertex data.", (*Decoder).mesh, "asset"),
	form("texture", "Adds or replaces a texture: a PNG, JPEG, WebP or KTX2 image, or RGBA pixels.", (*Decoder).texture, "asset"),
	preset("Adds or replaces a material.", func(op *scene.SetMaterial) { op.Material = scene.NewMaterial() }, "asset"),
	preset("Adds or replaces a skin.", func(op *scene.SetSkin) { op.Skin = new(scene.Skin) }, "asset"),
	shaderForm(scene.StageMaterial, "Adds or replaces a shader for materials."),
	shaderForm(scene.StagePost, "Adds or replaces a post-process shader. They run in the order of their ids, until released."),
	shaderForm(scene.StageResolve, "Adds or replaces a shader that takes the place of TAA's blend, until released."),
	plain[scene.Release]("Removes an asset that nothing uses.", "asset"),
	plain[scene.Spawn]("Adds an object.", "id"),
	plain[scene.Update]("Changes the given fields of an object.", "id"),
	plain[scene.Remove]("Removes an object and all below it.", "id"),
	preset("Gives an object a light, and spawns the object if there is none.",
		func(op *scene.SetLight) { op.Light = scene.NewLight("") }, "id"),
	form("model", "Spawns an object with a glTF model below it.", (*Decoder).model, "id", "file"),
	form("stored", "Adds or replaces a mesh, a texture or a clip from a model that a recording has stored.", (*Decoder).stored, "asset", "file", "digest"),
	form("environment", "Changes the given parts of the light that comes from all around.", (*Decoder).environment),
	plain[scene.SetClip]("Adds or replaces an animation clip.", "asset", "channels"),
	form("play", "Plays a clip: an asset, or one of those that an object owns.", (*Decoder).play),
	plain[scene.StopClip]("Stops a clip, or all that an object owns. Objects keep their last pose."),
	preset("Gives an object a particle emitter, and spawns the object if there is none.",
		func(op *scene.FXCreate) { op.Emitter = scene.NewEmitter() }, "id"),
	plain[scene.FXUpdate]("Changes the given fields of an object's emitter.", "id"),
	plain[scene.FXEmit]("Makes an emitter give a burst of particles.", "id", "count"),
	plain[scene.FXStop]("Stops an emitter. Its live particles play out.", "id"),
	form("glyph_bank", "Loads an atlas of equal tiles into a slot: an image, or RGBA pixels.", (*Decoder).glyphBank, "asset", "tile"),
	form("font", "Loads a glyph bank drawn from a TTF or OTF file, or from the built-in font.", (*Decoder).font, "asset", "size"),
	plain[scene.MoveGlyphs]("Moves a glyph bank to a slot, swapping it with any bank there.", "asset", "slot"),
	plain[scene.EvictGlyphs]("Empties a glyph bank's slot.", "asset"),
	form("tile_scene", "Adds or replaces a tile scene: a list of layers, or a .tiles file.", (*Decoder).tileScene, "asset"),
	plain[scene.BindScene]("Draws a tile scene from now on, in place of any other.", "asset"),
	plain[scene.RestoreBinding]("Binds without the residency check, so that a snapshot can hold a scene that has lost a bank.", "asset"),
	plain[scene.UnbindScene]("Stops drawing the bound tile scene."),
	plain[scene.UpdateLayer]("Changes the given fields of a tile scene's layer.", "asset", "layer"),
	plain[scene.EditTiles]("Overwrites a rectangle of a layer's tiles.", "asset", "layer"),
	plain[scene.Cut]("Says that the next frame does not follow from the last: it shows no motion, and TAA starts afresh."),
	plain[scene.SetClock]("Sets the next frame's time, or the rate at which time runs after it. A rate of 0 pauses."),
	plain[scene.SetOutput]("Changes the size, anti-aliasing, background, tone curve, exposure, shadows or skybox from the next frame on."),
	plain[scene.Ignored]("Notes the digest of a model's extension that is not drawn. It changes nothing.", "extension", "digest"),
	plain[scene.Clear]("Empties the scene."),
	plain[scene.Refused]("Rejects its delta. In a recording, it stands for an op whose content the scene had no room for.", "reason"),
}

// opKind is one row of the table.
type opKind struct {
	name, doc string
	// wire is the struct that is decoded strictly, less the "op" key.
	wire reflect.Type
	// required lists the keys that must be present, besides "op".
	required []string
	// start returns a pointer to decode the op's JSON into, and a pointer to the
	// wire struct inside it.
	start func() (target, wire any)
	// build turns the wire struct into an op, reading any file that it names.
	build func(d *Decoder, wire any) (scene.Op, error)
}

// tagged is a wire struct with its "op" key.
type tagged[W any] struct {
	Op   string `json:"op"`
	Wire W      `json:",embed"`
}

// opPointer is a pointer to one of the scene's op types.
type opPointer[W any] interface {
	*W
	scene.Op
}

// form describes an op whose wire struct is not the scene's own.
func form[W any](name, doc string, build func(*Decoder, *W) (scene.Op, error), required ...string) opKind {
	return opKind{
		name: name, doc: doc, wire: reflect.TypeFor[W](), required: required,
		start: func() (any, any) {
			t := new(tagged[W])
			return t, &t.Wire
		},
		build: func(d *Decoder, wire any) (scene.Op, error) { return build(d, wire.(*W)) },
	}
}

// plain describes an op that is decoded as the scene declares it.
func plain[W any, P opPointer[W]](doc string, required ...string) opKind {
	return form(P(new(W)).Kind(), doc, func(d *Decoder, op *W) (scene.Op, error) {
		d.loaded.budget.Free(P(op))
		return P(op), nil
	}, required...)
}

// preset is plain for an op whose absent keys have defaults other than zero.
func preset[W any, P opPointer[W]](doc string, defaults func(*W), required ...string) opKind {
	kind := plain[W, P](doc, required...)
	start := kind.start
	kind.start = func() (any, any) {
		target, wire := start()
		defaults(wire.(*W))
		return target, wire
	}
	return kind
}

// wireDelta holds a delta's own keys.
type wireDelta struct {
	Frame  *int       `json:"frame,omitzero" schema:"min=0" doc:"The frame before which the delta applies. It never decreases, and defaults to that of the delta before."`
	Base   *uint64    `json:"base,omitzero" doc:"The version that the scene must be at."`
	Expect scene.Code `json:"expect,omitzero" doc:"The code with which the delta will be rejected, or any."`
	Ops    []scene.Op `json:"ops" doc:"The ops, which apply together or not at all."`
}

// codes lists the values of a delta's "expect".
var codes = []scene.Code{
	scene.CodeAny, scene.CodeStaleBase, scene.CodeInvalidValue, scene.CodeLimit, scene.CodeDuplicateID,
	scene.CodeUnknownObject, scene.CodeObjectInUse, scene.CodeParentCycle, scene.CodeUnknownAsset,
	scene.CodeAssetKind, scene.CodeAssetInUse, scene.CodeAssetExists,
}
