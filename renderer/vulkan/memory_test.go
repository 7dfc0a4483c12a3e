package vulkan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rendercap/adapter"
	rt "rendercap/renderer/rendertest"
	"rendercap/renderer/vulkan/internal/vk"
)

func TestBlockNeverOverlapsAndCoalesces(t *testing.T) {
	const size = 1 << 16
	random := rand.New(rand.NewPCG(1, 2))
	b := &block{size: size, free: []span{{0, size}}}
	var live []span
	for range 5000 {
		alignment := 1 << random.IntN(9)
		if s, ok := b.take(1+random.IntN(2000), alignment); ok {
			overlaps := slices.ContainsFunc(live, func(o span) bool { return s.offset < o.offset+o.size && o.offset < s.offset+s.size })
			if overlaps || s.offset%alignment != 0 || s.offset+s.size > size {
				t.Fatalf("took %v at alignment %d beside %v", s, alignment, live)
			}
			live = append(live, s)
		}
		if i := random.IntN(len(live) + 40); i < len(live) {
			b.give(live[i])
			live = slices.Delete(live, i, i+1)
		}
	}
	for _, s := range live {
		b.give(s)
	}
	if !slices.Equal(b.free, []span{{0, size}}) {
		t.Errorf("an empty block is split into %v", b.free)
	}
}

func TestMemoryTypesOfRealDevices(t *testing.T) {
	const (
		local, visible, coherent, cached = vk.DeviceLocal, vk.HostVisible, vk.HostCoherent, vk.HostCached
		mapped                           = visible | coherent
		lazy, amd                        = 0x10, 0xc0 // lazily allocated; device-coherent and uncached
	)
	for name, c := range map[string]struct {
		types                    []vk.MemoryFlags
		barred                   uint32 // a bit for each type that the resource cannot have
		device, upload, readback int
	}{
		"NVIDIA":                  {[]vk.MemoryFlags{0, local, mapped, mapped | cached, local | mapped}, 0, 1, 2, 3},
		"NVIDIA, cached barred":   {[]vk.MemoryFlags{0, local, mapped, mapped | cached, local | mapped}, 1 << 3, 1, 2, 2},
		"AMD":                     {[]vk.MemoryFlags{local, mapped, local | mapped, mapped | cached, local | amd, mapped | amd, mapped | cached | amd}, 0, 0, 1, 3},
		"Intel, shared cache":     {[]vk.MemoryFlags{local, local | mapped, local | mapped | cached}, 0, 0, 1, 2},
		"Intel, no shared cache":  {[]vk.MemoryFlags{local | mapped, local | visible | cached}, 0, 0, 0, 1},
		"Mali":                    {[]vk.MemoryFlags{local | mapped, local | visible | cached, local | lazy}, 0, 0, 0, 1},
		"Adreno":                  {[]vk.MemoryFlags{local, local | visible | cached, local | mapped, local | mapped | cached}, 0, 0, 2, 3},
		"Tegra":                   {[]vk.MemoryFlags{0, local, local | mapped, local | visible | cached}, 0, 1, 2, 3},
		"Raspberry Pi, no cached": {[]vk.MemoryFlags{local | mapped}, 0, 0, 0, 0},
		"nothing visible":         {[]vk.MemoryFlags{0, local, mapped}, 1<<1 | 1<<2, 0, -1, -1},
	} {
		got := []int{onDevice.choose(c.types, ^c.barred), forUpload.choose(c.types, ^c.barred), forReadback.choose(c.types, ^c.barred)}
		if want := []int{c.device, c.upload, c.readback}; !slices.Equal(got, want) {
			t.Errorf("%s: the device's, upload and readback types are %v; want %v", name, got, want)
		}
	}
}

func TestReadbackTakesWholeAtoms(t *testing.T) {
	e := New()
	r := rt.New(t, e, rt.Options(3, 5, adapter.Color, adapter.HDR, adapter.ID))
	e.gpu.AtomBytes = 1024 // above any alignment that a driver asks for itself
	r.Shoot()
	for _, target := range []string{"color", "hdr", "id"} {
		if m := e.slots[0].readback[target].memory; m.offset%1024 != 0 || m.size != 1024 {
			t.Errorf("target %s is read back through %+v", target, m.span)
		}
	}
}
