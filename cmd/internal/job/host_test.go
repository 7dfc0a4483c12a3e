package job

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"rendercap/adapter"
	"rendercap/internal/testkit"
)

type countedEngine struct {
	adapter.Engine
	starts *int
}

func (e countedEngine) Start(c adapter.Config) (adapter.Device, error) {
	*e.starts++
	return e.Engine.Start(c)
}

// The jobs reuse asset ids, and each leaves history, banks or lighting behind.
func TestAHostedJobEqualsOneRunAlone(t *testing.T) {
	starts := 0
	engines["counted"] = func() adapter.Engine { return countedEngine{engines["vulkan"](), &starts} }
	defer delete(engines, "counted")

	var host Host
	for _, c := range []struct {
		input    string
		settings Settings
	}{
		{"demo", Settings{AA: new(adapter.AATAA), Environment: new("none")}},
		{"rejected-delta", Settings{AA: new(adapter.AATAA)}},
		{"tiles-and-text", Settings{Size: &Size{48, 32}}},
		{"demo", Settings{AA: new(adapter.AATAA)}},
	} {
		in := Open(filepath.Join(testkit.Root(t), "examples", c.input+".json"))
		s := c.settings.Over(Settings{Size: &Size{64, 64}, Frames: new(2), Validation: new(adapter.ValidationOn)})
		run := func(host *Host, s Settings) string {
			dir := t.TempDir()
			j, err := Start(in, Options{Settings: s, Host: host, Dir: dir})
			testkit.Must(t, err)
			_, err = j.Capture(t.Context(), nil)
			testkit.Must(t, err)
			return dir
		}
		if err := compareRuns(run(nil, s), run(&host, Settings{Adapter: new("counted")}.Over(s))); err != nil {
			t.Errorf("%s: %v", c.input, err)
		}
		if _, err := Start(Open("absent.glb"), Options{Host: &host, Settings: Settings{Adapter: new("counted")}.Over(s)}); err == nil {
			t.Error("an absent input started")
		}
	}
	if messages, err := host.Close(); len(messages) > 0 || err != nil || starts != 1 {
		t.Errorf("opened the device %d times; closing it gave %v, %v", starts, messages, err)
	}
}

func TestAHostedJobGetsItsOwnInputScript(t *testing.T) {
	var host Host
	for _, action := range []string{"jump", "duck"} {
		script := filepath.Join(t.TempDir(), "input.json")
		testkit.Must(t, os.WriteFile(script, []byte(`[{"frame": 0, "actions": {"`+action+`": 1}}]`), 0o600))
		j, err := Start(Demo(), Options{Host: &host, Settings: Settings{Adapter: new("debug"), InputScript: &script}})
		testkit.Must(t, err)
		if input, err := j.Renderer.PollInput(); err != nil || !maps.Equal(input, adapter.Input{action: 1}) {
			t.Errorf("got %v, %v; want %s alone", input, err, action)
		}
		_, err = j.Stop()
		testkit.Must(t, err)
	}
	_, err := host.Close()
	testkit.Must(t, err)
}
