package gltf

// DracoDecoder decodes the streams of KHR_draco_mesh_compression, one at a time.
// [Load] opens one for each core, and closes them before it returns.
type DracoDecoder interface {
	Decode(*DracoStream) (*DracoMesh, error)
	Close()
}

var openDraco func() (DracoDecoder, error)

// RegisterDraco gives [Load] its decoder. Package rendercap/scene/gltf/draco
// calls it when imported. It must not be called while a model loads.
func RegisterDraco(open func() (DracoDecoder, error)) { openDraco = open }

// DracoStream is a compressed primitive, and what is wanted of it.
type DracoStream struct {
	Data       []byte
	Attributes []DracoAttribute
	// Vertices and Indices are the counts that the accessors declare. They bound
	// what decoding may cost, but the stream's own can differ.
	Vertices, Indices int
	// Admit must be given the stream's own counts before memory is taken for the result.
	Admit func(vertices, indices int) error
}

// DracoAttribute names an attribute of a stream, and the form that its accessor has.
type DracoAttribute struct {
	ID             uint32 // unique within the stream
	ComponentType  uint32 // as in glTF
	ComponentBytes int
	Components     int
	Normalized     bool
}

// DracoMesh is a decoded stream. Its numbers are little-endian, with no padding.
type DracoMesh struct {
	Vertices   int
	Indices    []byte   // three 32-bit indices for each triangle; empty for a point cloud
	Attributes [][]byte // indexed as the stream's are
}
