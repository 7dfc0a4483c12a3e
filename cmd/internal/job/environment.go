package job

import (
	"fmt"

	"rendercap/internal/assetfs"
	"rendercap/scene"
	"rendercap/scene/envmap"
)

// environment is what --environment asks for.
type environment struct {
	op     *scene.SetEnvironment // nil without the flag
	sha256 string                // of the file, if there is one
}

func loadEnvironment(s Settings, reads *assetfs.Reads) (environment, error) {
	flag := s.Environment
	switch orZero(flag) {
	case "":
		return environment{}, nil
	case "studio":
		return environment{op: &scene.SetEnvironment{Studio: true}}, nil
	case none:
		return environment{op: &scene.SetEnvironment{Studio: true, Intensity: new(float32(0))}}, nil
	}
	entry := s.entry("environment", *flag, reads)
	data, err := entry.ReadFile(*flag, orZero(s.AssetRoot))
	if err != nil {
		return environment{}, fmt.Errorf("--environment: %w", err)
	}
	image, err := envmap.Decode(data)
	if err != nil {
		return environment{}, fmt.Errorf("--environment: %s: %w", *flag, err)
	}
	scene.SetOrigin(image, entry.ImageOrigin(data))
	return environment{
		op:     &scene.SetEnvironment{EnvironmentMap: image},
		sha256: assetfs.Hash(data),
	}, nil
}

// filter sets the environment after a frame's deltas whenever *due, which it clears.
func (e *environment) filter(due *bool) Filter {
	return func(source scene.Source) scene.Source {
		return &extended{inner: source, op: func(int) scene.Op {
			if !*due || e.op == nil {
				return nil
			}
			*due = false
			return e.op
		}}
	}
}
