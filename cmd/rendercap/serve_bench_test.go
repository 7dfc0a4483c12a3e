package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"rendercap/renderer/wire"
)

// moveCubes is a delta that moves and turns n objects.
func moveCubes(n int, random *rand.Rand) string {
	ops := make([]string, n)
	for i := range ops {
		var v [7]any
		for j := range v {
			v[j] = random.Float32()
		}
		ops[i] = fmt.Sprintf(`{"op":"update","id":%d,`, i+1) + fmt.Sprintf(`"position":[%v,%v,%v],"rotation":[%v,%v,%v,%v]}`, v[:]...)
	}
	return `{"ops":[` + strings.Join(ops, ",") + `]}`
}

// echoDecoded is the least that a server can do with a delta: it decodes each
// message into plain structs, and sends the bytes back.
func echoDecoded(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer ws.CloseNow() //nolint:errcheck // the peer reports a failure
	for {
		var delta struct {
			Ops []struct {
				Op       string     `json:"op"`
				ID       uint32     `json:"id"`
				Position [3]float32 `json:"position"`
				Rotation [4]float32 `json:"rotation"`
			} `json:"ops"`
		}
		kind, data, err := ws.Read(r.Context())
		if err != nil || json.Unmarshal(data, &delta) != nil || ws.Write(r.Context(), kind, data) != nil {
			return
		}
	}
}

// BenchmarkAck times a 100-object delta from its sending to its acknowledgement,
// in turn with an echo of the same bytes. docs/performance.md has the method.
func BenchmarkAck(b *testing.B) {
	const objects, warmUp = 100, 64
	random := rand.New(rand.NewPCG(1, 2))
	deltas := make([]string, warmUp)
	for i := range deltas {
		deltas[i] = moveCubes(objects, random)
	}
	server := httptest.NewServer(http.HandlerFunc(echoDecoded))
	defer server.Close()

	for _, c := range []struct {
		name  string
		scene int
		mode  wire.Mode
		args  []string
	}{
		{"plain", objects, wire.Lockstep, nil},
		{"large_scene", 100 * objects, wire.Lockstep, nil},
		{"recording", objects, wire.Lockstep, []string{"--record", b.TempDir() + "/run.jsonl", "--overwrite"}},
		{"capturing", objects, wire.Lockstep, []string{"-o", b.TempDir(), "--overwrite"}},
		{"free_running", objects, wire.Free, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			live := startListening(b, append(c.args, "--adapter", "vulkan", "--validation", "off")...).joinIn(c.mode)
			echo := dialPeer(b, server.URL)
			live.applies(spawnCubes(c.scene))
			var acks, echoes []time.Duration
			round := func(delta string) {
				start := time.Now()
				live.applies(delta)
				acked := time.Now()
				echo.send(delta)
				if _, back, err := echo.ws.Read(echo.ctx); len(back) != len(delta) {
					b.Fatalf("the echo has %d bytes (error %v)", len(back), err)
				}
				acks, echoes = append(acks, acked.Sub(start)), append(echoes, time.Since(acked))
			}
			for _, delta := range deltas {
				round(delta)
			}
			for acks, echoes = nil, nil; b.Loop(); {
				round(deltas[len(acks)%len(deltas)])
			}
			slices.Sort(acks)
			slices.Sort(echoes)
			micros := func(sorted []time.Duration, percent int) float64 {
				return sorted[len(sorted)*percent/100].Seconds() * 1e6
			}
			for _, percent := range []int{50, 95} {
				b.ReportMetric(micros(acks, percent), fmt.Sprintf("ack-p%d-us", percent))
				b.ReportMetric(micros(echoes, percent), fmt.Sprintf("echo-p%d-us", percent))
			}
			b.ReportMetric(micros(acks, 95)/micros(echoes, 95), "p95-ratio")
			b.ReportMetric(float64(len(deltas[0])), "delta-bytes")
			b.ReportMetric(0, "ns/op")
		})
	}
}
