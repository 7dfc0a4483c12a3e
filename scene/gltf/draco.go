package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"rendercap/internal/limit"
	"rendercap/scene"
)

const dracoExtension = "KHR_draco_mesh_compression"

type primitiveExtensions struct {
	Draco *struct {
		BufferView *natural           `json:"bufferView"`
		Attributes map[string]natural `json:"attributes"` // to ids in the stream
	} `json:"KHR_draco_mesh_compression"`
	Variants jsontext.Value `json:"KHR_materials_variants"`
}

// dracoJob is the decoding of one stream.
type dracoJob struct {
	DracoStream
	at      pointer
	names   []string     // of the stream's Attributes
	users   []*primitive // which differ in nothing that is compressed
	targets int
	// weighed is how many of its bytes the scene's weight already holds.
	weighed int

	mesh *DracoMesh
	err  error
}

// decompress decodes the Draco primitives under roots, which have been weighed,
// and gives their accessors the data, so that they read as any others do.
func (l *loader) decompress(roots []natural) error {
	jobs, err := l.dracoJobs(roots)
	if err != nil {
		return err
	}
	var admitting sync.Mutex
	for _, j := range jobs {
		j.Admit = func(vertices, indices int) error {
			if err := cmp.Or(limit.Vertices.Check(vertices), limit.Indices.Check(indices)); err != nil {
				return err
			}
			admitting.Lock()
			defer admitting.Unlock()
			return l.admit(scene.Weight{Bytes: max(0, j.bytes(vertices, indices)-j.weighed)})
		}
	}
	decodeDraco(jobs)
	for _, j := range jobs {
		if j.err != nil {
			return j.at.wrap(j.err)
		}
		if err := l.adopt(j); err != nil {
			return err
		}
	}
	return nil
}

// bytes counts as the weigher does: once as accessors, and once as a mesh, which
// has room for each morph target.
func (j *dracoJob) bytes(vertices, indices int) int {
	size := 4 * indices
	for _, a := range j.Attributes {
		size += 4 * a.Components * vertices
	}
	return 2*size + 36*j.targets*vertices
}

func (l *loader) dracoJobs(roots []natural) (jobs []*dracoJob, err error) {
	d := &l.doc
	seen, known, weighed := make([]bool, len(d.Meshes)), map[string]*dracoJob{}, map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		n := &d.Nodes[queue[0]]
		queue = append(queue, n.Children...)
		if n.Mesh == nil || int(*n.Mesh) >= len(seen) || seen[*n.Mesh] {
			continue
		}
		seen[*n.Mesh] = true
		for i := range d.Meshes[*n.Mesh].Primitives {
			p := &d.Meshes[*n.Mesh].Primitives[i]
			if _, drawn := p.Attributes["POSITION"]; !drawn || p.Extensions.Draco == nil || l.hasFallback(p) {
				continue
			}
			key := fmt.Sprintf("%d %#v %s", or(p.Extensions.Draco.BufferView, -1), p.Extensions.Draco.Attributes, p.geometryKey())
			j := known[key]
			if j == nil {
				if j, err = l.dracoJob(p, pointer("/meshes").item(int(*n.Mesh)).key("primitives").item(i)); err != nil {
					return nil, err
				}
				if !weighed[p.geometryKey()] {
					j.weighed = j.bytes(j.Vertices, j.Indices)
				}
				known[key], weighed[p.geometryKey()], jobs = j, true, append(jobs, j)
			}
			j.users = append(j.users, p)
		}
	}
	return jobs, nil
}

// hasFallback reports whether all that p compresses can also be read plainly.
// That form is the exact one, and is the same with a decoder and without.
func (l *loader) hasFallback(p *primitive) bool {
	readable := func(index natural) bool {
		if int(index) >= len(l.doc.Accessors) {
			return false
		}
		_, _, err := l.view(l.doc.Accessors[index].BufferView, "")
		return err == nil
	}
	if openDraco != nil && slices.Contains(l.doc.ExtensionsRequired, dracoExtension) {
		return false
	}
	for name := range p.Extensions.Draco.Attributes {
		if index, ok := p.Attributes[name]; ok && !readable(index) {
			return false
		}
	}
	return readable(p.Attributes["POSITION"]) && (p.Indices == nil || readable(*p.Indices))
}

func (l *loader) dracoJob(p *primitive, at pointer) (j *dracoJob, err error) {
	j = &dracoJob{at: at.key("extensions").key(dracoExtension), targets: len(p.Targets)}
	if openDraco == nil {
		return nil, j.at.errorf("this program has no Draco decoder, and the file has no uncompressed form; import rendercap/scene/gltf/draco")
	}
	ids := p.Extensions.Draco.Attributes
	if j.Data, _, err = l.view(p.Extensions.Draco.BufferView, j.at.key("bufferView")); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		if strings.HasPrefix(name, "_") { // an application's own, which is never drawn
			continue
		}
		a, accessorAt, err := follow(l.doc.Accessors, "accessors", new(p.Attributes[name]), at.key("attributes").key(name))
		if err != nil {
			return nil, err
		}
		id, compressed := ids[name]
		switch {
		case !compressed && name == "POSITION" && a.BufferView == nil:
			return nil, j.at.key("attributes").errorf("POSITION is neither here nor in a buffer view")
		case !compressed:
			continue
		case typeWidth[a.Type] == 0 || componentBytes[a.ComponentType] == 0:
			return nil, accessorAt.errorf("an attribute cannot have type %q with componentType %d", a.Type, a.ComponentType)
		}
		if err := limit.Vertices.Check(int(a.Count)); err != nil {
			return nil, accessorAt.key("count").wrap(err)
		}
		j.Vertices, j.names = max(j.Vertices, int(a.Count)), append(j.names, name)
		j.Attributes = append(j.Attributes, DracoAttribute{
			ID: uint32(id), ComponentType: uint32(a.ComponentType), ComponentBytes: componentBytes[a.ComponentType],
			Components: typeWidth[a.Type], Normalized: a.Normalized,
		})
	}
	j.Indices = j.Vertices
	if p.Indices != nil {
		a, accessorAt, err := follow(l.doc.Accessors, "accessors", p.Indices, at.key("indices"))
		if err != nil {
			return nil, err
		}
		j.Indices = int(a.Count)
		return j, accessorAt.key("count").wrap(limit.Indices.Check(j.Indices))
	}
	return j, nil
}

// decodeDraco runs jobs on every core. They are begun in order, so all that come
// before a failure are done.
func decodeDraco(jobs []*dracoJob) {
	var (
		next    atomic.Int64
		failed  atomic.Bool
		running sync.WaitGroup
	)
	for range min(len(jobs), runtime.GOMAXPROCS(0)) {
		running.Go(func() {
			decoder, err := openDraco()
			if err == nil {
				defer decoder.Close()
			}
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(jobs) {
					return
				}
				j := jobs[i]
				if j.err = err; err == nil {
					j.mesh, j.err = decoder.Decode(&j.DracoStream)
				}
				if j.err != nil {
					failed.Store(true)
				}
			}
		})
	}
	running.Wait()
}

// adopt points a job's primitives at its result. The stream decides the counts:
// an encoder merges and splits vertices, and exporters often keep the old numbers.
func (l *loader) adopt(j *dracoJob) error {
	const pointsMode, stripMode = 0, 5
	first := j.users[0]
	mode, attributes := or(first.Mode, defaultMode), maps.Clone(first.Attributes)
	for i, name := range j.names {
		a := l.doc.Accessors[attributes[name]]
		a.Count, a.decoded = natural(j.mesh.Vertices), j.mesh.Attributes[i]
		attributes[name] = l.replaceAccessor(attributes[name], a)
	}
	var indices *natural
	switch {
	case mode == pointsMode:
	case mode != defaultMode && mode != stripMode:
		return j.at.errorf("Draco holds triangles or points, but the primitive's mode is %d", mode)
	case len(j.mesh.Indices) == 0 && j.mesh.Vertices > 0:
		return j.at.errorf("the Draco data has no triangles")
	default:
		a := accessor{Type: "SCALAR", ComponentType: unsignedInt, Count: natural(len(j.mesh.Indices) / 4), decoded: j.mesh.Indices}
		mode, indices = defaultMode, new(l.replaceAccessor(or(first.Indices, attributes["POSITION"]%firstCopy), a))
	}
	for _, p := range j.users {
		p.Attributes, p.Indices, p.Mode, p.key = attributes, indices, &mode, ""
	}
	return nil
}

// firstCopy is past every index that a file can give. An accessor that describes
// several streams has a copy for each after the first, at its own index plus a
// multiple of this.
const firstCopy natural = 1 << 32

// replaceAccessor stores a decoded accessor in place of the file's, or else as a
// copy of it, and returns its index.
func (l *loader) replaceAccessor(index natural, a accessor) natural {
	if old := &l.doc.Accessors[index]; old.decoded == nil && old.BufferView == nil && old.Type == a.Type {
		*old = a
		return index
	}
	l.copies = append(l.copies, a)
	return index + firstCopy*natural(len(l.copies))
}

// findAccessor returns an accessor of the file or a copy of one, and its place.
func (l *loader) findAccessor(index natural, from pointer) (*accessor, pointer, error) {
	a, at, err := follow(l.doc.Accessors, "accessors", new(index%firstCopy), from)
	if index >= firstCopy {
		a = &l.copies[index/firstCopy-1]
	}
	return a, at, err
}
