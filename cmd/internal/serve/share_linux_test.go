package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"rendercap/adapter"
	"rendercap/internal/ring"
	"rendercap/internal/testkit"
	"rendercap/renderer/wire"
)

// ringPeer is the peer of a server in this process.
type ringPeer struct {
	t    *testing.T
	conn wire.Conn
	// leave hangs up, and waits for the server to end well.
	leave func()

	wire.Share
	memory   *os.File
	releases net.Conn
}

// newRingPeer starts a server whose scene is a cube that fills much of the frame.
func newRingPeer(t *testing.T, engine, size string, o Options) *ringPeer {
	t.Helper()
	o.Settings.Adapter = &engine
	if engine == "vulkan" { // a message then fails leave
		o.Settings.Validation = cmp.Or(o.Settings.Validation, new(adapter.ValidationOn))
	}
	requests, ask := io.Pipe()
	answers, answer := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- Stream(context.Background(), wire.NewStream(requests, answer), o) }()
	p := &ringPeer{t: t, conn: wire.NewStream(answers, ask)}
	p.leave = func() {
		ask.Close()
		for err := error(nil); err == nil; {
			_, err = p.conn.Read(t.Context())
		}
		testkit.Must(t, <-done)
		p.conn.Close()
	}
	p.send(`{"type": "hello", "protocol": 1, "header": {"scenario": 1, "size": [%s], "buffers": ["color", "depth", "id"]}}`, size)
	expect[wire.Welcome](p, wire.TypeWelcome)
	expect[wire.Ping](p, wire.TypePing)
	p.apply(`{"op": "mesh", "asset": 1, "shape": "cube"}, {"op": "spawn", "id": 1, "mesh": 1}, {"op": "camera", "eye": [0, 0, 2]}`)
	return p
}

func (p *ringPeer) send(format string, args ...any) {
	p.t.Helper()
	testkit.Must(p.t, p.conn.Write(p.t.Context(), fmt.Appendf(nil, format, args...)))
}

func expect[T any](p *ringPeer, kind wire.Type) (answer T) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	data, err := p.conn.Read(ctx)
	testkit.Must(p.t, err)
	if !bytes.HasPrefix(data, fmt.Appendf(nil, `{"type":%q`, kind)) {
		p.t.Fatalf("got %s; want the type %s", data, kind)
	}
	testkit.Must(p.t, json.Unmarshal(data, &answer))
	return answer
}

func (p *ringPeer) apply(ops string, args ...any) {
	p.t.Helper()
	p.send(`{"ops": [`+ops+`]}`, args...)
	expect[wire.Ack](p, wire.TypeAck)
}

func (p *ringPeer) refused(words string) {
	p.t.Helper()
	if e := expect[wire.Error](p, wire.TypeError); e.Fatal || !strings.Contains(e.Message, words) {
		p.t.Fatalf("got %+v; want a refusal with %q", e, words)
	}
}

// join takes the descriptor of the ring that the last answer offered.
func (p *ringPeer) join() {
	p.t.Helper()
	var err error
	p.memory, p.releases, err = ring.Join(p.t.Context(), p.Socket)
	testkit.Must(p.t, err)
}

// share maps a new ring, and returns what unmaps and closes it.
func (p *ringPeer) share(slots int) (pages []byte, drop func()) {
	p.t.Helper()
	p.send(`{"type": "share", "slots": %d}`, slots)
	p.Share = expect[wire.Share](p, wire.TypeShare)
	p.join()
	pages, err := ring.Map(p.memory, p.Bytes)
	testkit.Must(p.t, err)
	memory, releases := p.memory, p.releases
	return pages, func() {
		releases.Close()
		testkit.Must(p.t, cmp.Or(memory.Close(), ring.Unmap(pages)))
	}
}

const sharedFrame = `{"type": "frame", "pixels": ["id", "color", "depth"], "shared": true}`

func (p *ringPeer) frame() wire.Frame {
	p.t.Helper()
	p.send(sharedFrame)
	return expect[wire.Frame](p, wire.TypeFrame)
}

func (p *ringPeer) release(slots ...byte) {
	p.t.Helper()
	_, err := p.releases.Write(slots)
	testkit.Must(p.t, err)
}

// piped draws a frame, and returns its buffers as binary messages bring them.
func (p *ringPeer) piped() (pixels []byte) {
	p.t.Helper()
	p.send(`{"type": "frame", "pixels": ["id", "color", "depth"]}`)
	for _, image := range expect[wire.Frame](p, wire.TypeFrame).Pixels {
		data := make([]byte, image.Bytes)
		testkit.Must(p.t, p.conn.ReadBinary(p.t.Context(), data))
		pixels = append(pixels, data...)
	}
	return pixels
}

func inRing(pages []byte, f wire.Frame) (pixels []byte) {
	for _, image := range f.Pixels {
		pixels = append(pixels, pages[*image.Offset:][:image.Bytes]...)
	}
	return pixels
}

// moved gives each of several frames another picture, and returns them with their piped pixels.
func (p *ringPeer) moved(n int) (frames []wire.Frame, want [][]byte) {
	p.t.Helper()
	for i := range n {
		p.apply(`{"op": "update", "id": 1, "position": [%g, 0, 0]}`, float64(i)/4)
		frames, want = append(frames, p.frame()), append(want, p.piped())
		if i > 0 && bytes.Equal(want[i], want[i-1]) {
			p.t.Fatal("the picture did not change")
		}
	}
	return frames, want
}

func TestSharedFramesEqualPipedOnes(t *testing.T) {
	for engine, direct := range map[string]bool{"vulkan": true, "debug": false} {
		var o Options
		o.Dir = filepath.Join(t.TempDir(), "out")
		p := newRingPeer(t, engine, "37, 21", o)
		pages, drop := p.share(4)
		if p.Direct != direct {
			t.Errorf("%s: direct is %v", engine, p.Direct)
		}
		frames, want := p.moved(3)
		p.send(`{"type": "frame", "pixels": ["id", "color", "depth"], "shared": true, "capture": true}`)
		frames, want = append(frames, expect[wire.Frame](p, wire.TypeFrame)), append(want, want[2])
		p.leave() // which the mapping outlasts
		for i, f := range frames {
			if !bytes.Equal(inRing(pages, f), want[i]) {
				t.Errorf("%s: frame %d differs", engine, i)
			}
		}
		drop()
	}
}

func TestASecondVulkanProcessImportsDeviceMemory(t *testing.T) {
	importer := filepath.Join(t.TempDir(), "importer")
	run := func(file *os.File, program string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Stderr, cmd.ExtraFiles = t.Output(), []*os.File{file}
		out, err := cmd.Output()
		testkit.Must(t, err)
		return out
	}
	run(nil, "cc", "-Wall", "-Wextra", "-Werror", "-o", importer, "testdata/importer.c", "-lvulkan")
	uuids, other := strings.Fields(string(run(nil, importer))), strings.Repeat("5a", 16)

	var o Options
	o.Settings.Device = new("0")
	p := newRingPeer(t, "vulkan", "37, 21", o)
	defer p.leave()
	const request = `{"type": "share", "memory": "device", "slots": 3, "device_uuid": %q, "driver_uuid": %q}`
	for _, c := range [][3]string{{other, uuids[1], "device_uuid"}, {"", uuids[1], "device_uuid"}, {uuids[0], other, "driver_uuid"}} {
		p.send(request, c[0], c[1])
		p.refused(c[2])
	}
	p.send(request, uuids[0], uuids[1])
	p.Share = expect[wire.Share](p, wire.TypeShare)
	p.join()
	defer p.memory.Close()
	defer p.releases.Close()
	frames, want := p.moved(3)
	pages := run(p.memory, importer, "0", strconv.Itoa(p.Bytes), strconv.Itoa(p.Slots*p.SlotBytes), strconv.Itoa(*p.MemoryType), strconv.FormatBool(*p.Dedicated))
	for i, f := range frames {
		if !bytes.Equal(inRing(pages, f), want[i]) {
			t.Errorf("frame %d differs", i)
		}
	}
}

func TestBadSharingIsRefusedAndTheSessionGoesOn(t *testing.T) {
	p := newRingPeer(t, "debug", "8, 8", Options{})
	defer p.leave()
	for request, words := range map[string]string{
		sharedFrame:                                               "send share first",
		`{"type": "share", "slots": 257}`:                         "slots is 257",
		`{"type": "share", "slot_bytes": -1}`:                     "slot_bytes is -1",
		`{"type": "share", "slot_bytes": 9223372036854775807}`:    "slot_bytes",
		`{"type": "share", "slots": 9, "slot_bytes": 1073741824}`: "past the limit",
		`{"type": "share", "memory": "disk"}`:                     "want host or device",
		`{"type": "share", "memory": "device"}`:                   "adapter debug",
	} {
		p.send("%s", request)
		p.refused(words)
	}
	p.send(`{"type": "share"}`)
	unused := expect[wire.Share](p, wire.TypeShare).Socket
	if folder, err := os.Stat(filepath.Dir(unused)); err != nil || folder.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder is %v (%v)", folder, err)
	}
	p.send(sharedFrame)
	p.refused("has not taken the descriptor")

	_, drop := p.share(2)
	defer drop()
	for _, socket := range []string{unused, p.Socket} {
		if _, err := os.Stat(filepath.Dir(socket)); !os.IsNotExist(err) {
			t.Errorf("%s is left behind (%v)", socket, err)
		}
	}
	if p.memory.Truncate(0) == nil || p.memory.Truncate(1<<20) == nil {
		t.Error("the peer changed the size of the memory")
	}
	p.apply(`{"op": "output", "size": [64, 64]}`)
	p.send(sharedFrame)
	p.refused("send share again")
	pages, drop := p.share(2)
	defer drop()
	if f := p.frame(); f.Frame != 0 || !bytes.Equal(inRing(pages, f), p.piped()) {
		t.Errorf("got %+v", f)
	}
}

func TestAPeerThatLeavesWithEverySlotEndsTheSession(t *testing.T) {
	p := newRingPeer(t, "debug", "8, 8", Options{})
	_, drop := p.share(1)
	defer drop()
	p.frame()
	p.send(sharedFrame)
	p.leave()
}

// dieHolding hands the ring's socket to a process, and kills that.
func (p *ringPeer) dieHolding() {
	p.t.Helper()
	socket, err := p.releases.(*net.UnixConn).File()
	testkit.Must(p.t, err)
	holder := exec.CommandContext(p.t.Context(), "sleep", "60")
	holder.ExtraFiles = []*os.File{socket}
	testkit.Must(p.t, holder.Start())
	testkit.Must(p.t, cmp.Or(socket.Close(), p.releases.Close(), holder.Process.Kill()))
	_ = holder.Wait() // it reports the signal
}

func TestTheNextPeerIsServedAfterOneThatVanishedWithItsSlots(t *testing.T) {
	l, err := Listen(ListenOptions{Token: "secret", busyTimeout: time.Minute})
	testkit.Must(t, err)
	defer l.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan error, 1)
	go func() { done <- Peers(ctx, l, Options{}) }()
	for peer := range 3 {
		conn, err := wire.Dial(ctx, l.URL())
		testkit.Must(t, err)
		p := &ringPeer{t: t, conn: conn}
		p.send(`{"type": "hello", "protocol": 1, "token": "secret", "header": {"scenario": 1, "size": [8, 8], "buffers": ["color", "depth", "id"]}}`)
		expect[wire.Welcome](p, wire.TypeWelcome)
		expect[wire.Ping](p, wire.TypePing)
		if n := ringResources(t)[1]; n != 0 {
			t.Errorf("peer %d finds %d rings mapped", peer, n)
		}
		_, drop := p.share(2)
		p.frame()
		p.frame()
		p.send(sharedFrame)
		p.dieHolding()
		drop()
		conn.Close()
	}
	stop()
	testkit.Must(t, <-done)
}

// ringResources counts this process's descriptors and mappings of rings.
func ringResources(t *testing.T) [2]int {
	t.Helper()
	descriptors, err := os.ReadDir("/proc/self/fd")
	testkit.Must(t, err)
	maps, err := os.ReadFile("/proc/self/maps")
	testkit.Must(t, err)
	return [2]int{len(descriptors), bytes.Count(maps, []byte("rendercap-ring"))}
}

// Each frame is filled by an object whose id is its own. The peer always holds
// every slot, and looks at a frame when it comes and again before its release.
func TestTenThousandSharedFramesTearAndLeakNothing(t *testing.T) {
	const rings, framesEach, slots = 50, 200, 3
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a finalizer would hide a leak
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	var o Options
	o.Settings.Validation = new(adapter.ValidationOff)
	p := newRingPeer(t, "vulkan", "8, 8", o)
	defer p.leave()
	p.apply(`{"op": "camera", "eye": [0, 0, 0.7]}`)
	var before [2]int
	id := uint32(1)
	for round := range rings {
		pages, drop := p.share(slots)
		var held []wire.Frame
		var ids []uint32
		mustBeWhole := func() {
			for i, f := range held {
				want := bytes.Repeat(binary.LittleEndian.AppendUint32(nil, ids[i]), 8*8)
				if got := inRing(pages, f)[:len(want)]; !bytes.Equal(got, want) {
					t.Fatalf("frame %d of object %d has the ids %v", f.Frame, ids[i], got)
				}
			}
		}
		for i := range framesEach {
			p.apply(`{"op": "remove", "id": %d}, {"op": "spawn", "id": %d, "mesh": 1}`, id, id+1)
			id++
			p.send(sharedFrame)
			if len(held) == slots {
				if i%50 == 0 { // a slow peer
					time.Sleep(5 * time.Millisecond)
				}
				mustBeWhole()
				n := i % slots
				p.release(byte(*held[n].Slot))
				held, ids = slices.Delete(held, n, n+1), slices.Delete(ids, n, n+1)
			}
			held, ids = append(held, expect[wire.Frame](p, wire.TypeFrame)), append(ids, id)
			mustBeWhole()
		}
		switch round % 3 {
		case 0:
			p.send(sharedFrame) // which waits
			p.dieHolding()
			p.refused("closed the socket")
		case 1:
			p.send(sharedFrame)
			p.release(byte(slots + round))
			p.refused("did not hold")
		case 2:
			p.release(byte(*held[0].Slot), byte(*held[0].Slot))
			_, _ = p.releases.Read(make([]byte, 1)) // until the renderer hangs up
			p.send(sharedFrame)
			p.refused("did not hold")
		}
		p.piped()
		mustBeWhole()
		drop()
		if now := ringResources(t); round == 0 {
			before = now
		} else if now[0] > before[0] || now[1] != 0 {
			t.Fatalf("after ring %d there are %v descriptors and mappings; after the first, %v", round, now, before)
		}
	}
}

func TestMoreCamerasThanSlotsEachGetTheirOwn(t *testing.T) {
	p := newRingPeer(t, "vulkan", "16, 16", Options{})
	defer p.leave()
	pages, drop := p.share(2)
	defer drop()
	var cameras []string
	var want [][]byte
	for i := range 5 {
		eye := fmt.Sprintf(`"eye": [%d, 1, 2]`, i)
		p.apply(`{"op": "camera", %s}`, eye)
		cameras, want = append(cameras, "{"+eye+"}"), append(want, p.piped())
	}
	p.send(`{"type": "frame", "pixels": ["id", "color", "depth"], "shared": true, "cameras": [%s]}`, strings.Join(cameras, ","))
	for i := range cameras {
		f := expect[wire.Frame](p, wire.TypeFrame)
		if !bytes.Equal(inRing(pages, f), want[i]) {
			t.Errorf("camera %d differs", i)
		}
		p.release(byte(*f.Slot))
	}
}

func TestTheReferenceIsShared(t *testing.T) {
	var o Options
	o.Settings.Reference, o.Settings.ReferenceScale = new(2), new(2)
	p := newRingPeer(t, "vulkan", "16, 16", o)
	defer p.leave()
	pages, drop := p.share(1)
	defer drop()
	p.send(`{"type": "frame", "pixels": ["reference"]}`)
	want := make([]byte, expect[wire.Frame](p, wire.TypeFrame).Pixels[0].Bytes)
	testkit.Must(t, p.conn.ReadBinary(t.Context(), want))
	p.send(`{"type": "frame", "pixels": ["reference", "color"], "shared": true}`)
	if f := expect[wire.Frame](p, wire.TypeFrame); f.Pixels[0].Width != 32 || !bytes.HasPrefix(inRing(pages, f), want) {
		t.Errorf("the reference differs: %+v", f)
	}
}
