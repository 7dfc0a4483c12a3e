package rgbe

import (
	"testing"

	"rendercap/internal/limit"
	"rendercap/internal/testkit"
	"rendercap/scene"
)

// FuzzDecode checks that a scene accepts whatever decodes.
func FuzzDecode(f *testing.F) {
	testkit.Lower(f, &limit.ImagePixels, 1<<14)
	f.Add([]byte(head + "+Y 2 -X 1\n" + one + "\xff\xff\xff\xff"))
	f.Add([]byte(head + "-Y 2 +X 8\n" + runs + runs))
	f.Add([]byte("#?RGBE\r\n\r\n-Y 1 +X 259\r\n" + two + "\x01\x01\x01\x02\x01\x01\x01\x01"))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := Decode(file)
		if err != nil {
			return
		}
		op := &scene.SetEnvironment{EnvironmentMap: &scene.EnvironmentMap{Width: m.Width, Height: m.Height, Pixels: m.Pixels}}
		_, err = scene.New().Apply(&scene.Delta{Ops: []scene.Op{op}})
		testkit.Must(t, err)
	})
}
