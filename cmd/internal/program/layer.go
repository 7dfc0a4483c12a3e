package program

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"rendercap/adapter"
)

//go:embed layer
var source embed.FS

// layerFile is the layer's name beside the executable, or in ../lib/rendercap from there.
const layerFile = "librendercap_layer.so"

// findLayer returns the layer that was installed with this program. A program
// that was built alone compiles it, once, into the user's cache.
func findLayer(ctx context.Context) (string, error) {
	if self, err := os.Executable(); err == nil {
		for _, dir := range []string{".", "../lib/rendercap"} {
			path := filepath.Join(filepath.Dir(self), dir, layerFile)
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	path, err := cachedLayer(ctx)
	if err != nil && ctx.Err() == nil {
		return "", adapter.Environmentf("%s is not installed, and cannot be built; install rendercap whole, or gcc and libvulkan-dev: %w", layerFile, err)
	}
	return path, ctx.Err()
}

func cachedLayer(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	names, _ := fs.Glob(source, "layer/*") // the pattern is sound
	sum := sha256.New()
	for _, name := range names {
		text, _ := source.ReadFile(name) // it is embedded
		sum.Write(text)
	}
	dir := filepath.Join(cache, "rendercap", fmt.Sprintf("layer-%s-%x", runtime.GOARCH, sum.Sum(nil)[:8]))
	path := filepath.Join(dir, layerFile)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(dir, "build")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, source); err != nil {
		return "", err
	}
	build := exec.CommandContext(ctx, "sh", "layer/build.sh", layerFile)
	build.Dir = work
	if out, err := build.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(string(out), "\n")
		return "", fmt.Errorf("%w: %s", err, first)
	}
	return path, os.Rename(filepath.Join(work, layerFile), path)
}

// manifest is of an implicit layer, which the loader puts above validation.
const manifest = `{"file_format_version": "1.1.2", "layer": {"name": "VK_LAYER_RENDERCAP_capture", "type": "GLOBAL",
	"library_path": "../../` + layerFile + `", "api_version": "1.4.0", "implementation_version": "1",
	"description": "rendercap run", "disable_environment": {"RENDERCAP_NO_LAYER": "1"}}}`

// offerLayer lays the layer out in dir, and returns the environment of a program that is to load it.
func offerLayer(o *Options, layer, dir, socket string) ([]string, error) {
	link, manifests := filepath.Join(dir, layerFile), filepath.Join(dir, "vulkan", "implicit_layer.d")
	err := cmp.Or(os.Symlink(layer, link), os.MkdirAll(manifests, 0o700),
		os.WriteFile(filepath.Join(manifests, "rendercap.json"), []byte(manifest), 0o600))
	env := append(append(os.Environ(), o.Env...), "RENDERCAP_SOCKET="+socket)
	old := func(name string) (value string) {
		for _, setting := range env {
			if rest, ok := strings.CutPrefix(setting, name+"="); ok {
				value = rest
			}
		}
		return value
	}
	join := func(name, first, second string) { env = append(env, name+"="+strings.Trim(first+":"+second, ":")) }
	join("XDG_DATA_DIRS", dir, cmp.Or(old("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	if o.Validation != adapter.ValidationOff {
		join("VK_INSTANCE_LAYERS", old("VK_INSTANCE_LAYERS"), "VK_LAYER_KHRONOS_validation")
	}
	if o.FixedClock {
		join("LD_PRELOAD", old("LD_PRELOAD"), link)
		env = append(env, fmt.Sprintf("RENDERCAP_STEP_NS=%.0f", 1e9/o.FPS))
		// Or zink presents on a thread of its own, and the program may read the next frame's time before the clock has moved.
		env = append(env, "GALLIUM_THREAD="+cmp.Or(old("GALLIUM_THREAD"), "0"))
	}
	return env, err
}
