package job

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/envmap"
)

// environment is what --environment asks for.
type environment struct {
	op     *scene.SetEnvironment // nil without the flag
	name   string                // "studio", "none" or the file's base name
	sha256 string                // of the file, if there is one
}

func loadEnvironment(s Settings) (environment, error) {
	flag := s.Environment
	switch orZero(flag) {
	case "":
		return environment{}, nil
	case "studio":
		return environment{name: *flag, op: &scene.SetEnvironment{Studio: true}}, nil
	case none:
		return environment{name: *flag, op: &scene.SetEnvironment{Studio: true, Intensity: new(float32(0))}}, nil
	}
	data, err := assetfs.ReadFile(*flag, orZero(s.AssetRoot))
	if err != nil {
		return environment{}, fmt.Errorf("--environment: %w", err)
	}
	image, err := envmap.Decode(data)
	if err != nil {
		return environment{}, fmt.Errorf("--environment: %s: %w", *flag, err)
	}
	return environment{
		op:   &scene.SetEnvironment{EnvironmentMap: image},
		name: filepath.Base(*flag), sha256: fmt.Sprintf("%x", sha256.Sum256(data)),
	}, nil
}

// over returns source with the environment set after the deltas of frame 0.
func (e environment) over(source scene.Source) scene.Source {
	if e.op == nil {
		return source
	}
	return &steered{inner: source, op: func(frame int) scene.Op {
		if frame > 0 {
			return nil
		}
		return e.op
	}}
}
