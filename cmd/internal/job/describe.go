package job

import (
	"fmt"
	"maps"
	"slices"

	"rendercap/adapter"
	"rendercap/capture"
	"rendercap/capture/store"
	"rendercap/internal/buildinfo"
)

// identify returns what run.json says of the program and the engine, with the
// SHA-256 of the user's files among the modules.
func identify(engine adapter.Info, files map[string]string) (capture.Run, error) {
	run, err := store.NewRun(engine)
	if err != nil {
		return run, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, taken := run.ModuleHashes[name]; taken {
			return run, fmt.Errorf("--module %s: that name is reserved for rendercap's own hash", name)
		}
		if run.ModuleHashes[name], err = buildinfo.HashFile(files[name]); err != nil {
			return run, fmt.Errorf("--module %s: %w", name, err)
		}
	}
	return run, nil
}

// Describe returns the part of run.json that is known before the first frame.
func (r *Run) Describe() capture.Run {
	run := r.identity
	run.Settings = describe[capture.Settings](r.Settings)
	run.Settings.Input, run.Settings.InputSHA256, run.Settings.EnvironmentSHA256 = r.Input.Name, r.SHA256, r.environment.sha256
	run.Settings.ShadersSHA256 = r.shaders.digests()
	run.GamePart, run.Mission = *r.Settings.GamePart, *r.Settings.Mission
	run.Automatic, run.Framed, run.Origin = r.staging.automatic, r.staging.framed, r.staging.origin
	run.Device, run.Warnings = r.Renderer.Device(), r.Warnings
	return run
}
