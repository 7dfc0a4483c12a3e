package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"rendercap/adapter"
	"rendercap/cmd/internal/job"
	"rendercap/scene"
)

// noDriver is an environment in which the Vulkan loader finds no driver.
func noDriver(t *testing.T) []string {
	absent := filepath.Join(t.TempDir(), "absent.json")
	return []string{"VK_ICD_FILENAMES=" + absent, "VK_DRIVER_FILES=" + absent}
}

func TestRefusalsAreOneLineAndWriteNothing(t *testing.T) {
	good := triangleModel(t, false, plainMaterial, "")
	truncated := writeFile(t, "cut.gltf", good[:len(good)/2])
	textured := triangleModel(t, false, `{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}`,
		`"textures": [{"source": 0}], "images": [{"uri": "gone.png"}],`)
	demanding := triangleModel(t, false, plainMaterial, `"extensionsUsed": ["EXT_unheard_of"], "extensionsRequired": ["EXT_unheard_of"],`)

	type list = []string
	for _, c := range []struct {
		name      string
		args, env list
		code      int
		words     list
	}{
		{"absent input", list{"absent.glb"}, nil, exitUsage, list{"absent.glb"}},
		{"unknown kind of input", list{writeFile(t, "model.obj", "v 0 0 0")}, nil, exitUsage, list{"model.obj:1:1"}},
		{"unknown op", list{scenarioFile(t, `{"scenario": 1}`, `{"ops": [{"op": "spwan"}]}`)}, nil, exitUsage, list{"level.json:2:", "spawn"}},
		{"folder as input", list{t.TempDir()}, nil, exitUsage, list{"holds no bundle"}},
		{"camera of a scenario", list{"--camera", "0"}, nil, exitUsage, list{"--camera"}},
		{"scenario outside the asset root", list{scenarioFile(t, redQuad), "--asset-root", t.TempDir()}, nil, exitUsage, list{"level.json", "outside"}},
		{"truncated gltf", list{truncated}, nil, exitUsage, list{"cut.gltf"}},
		{"truncated glb", list{writeFile(t, "cut.glb", "glTF\x02\x00\x00\x00\x00\x04\x00\x00\x40\x00\x00\x00JSON{")}, nil, exitUsage, list{"cut.glb"}},
		{"missing texture", list{writeFile(t, "model.gltf", textured)}, nil, exitUsage, list{"model.gltf", "gone.png"}},
		{"required extension", list{writeFile(t, "model.gltf", demanding)}, nil, exitUsage, list{"EXT_unheard_of"}},
		{"absent camera", list{writeFile(t, "model.gltf", good), "--camera", "0"}, nil, exitUsage, list{"no camera"}},
		{"outside the asset root", list{writeFile(t, "model.gltf", good), "--asset-root", t.TempDir()}, nil, exitUsage, list{"model.gltf", "outside"}},
		{"eye on target", list{"--eye", "1,1,1", "--target", "1,1,1"}, nil, exitUsage, list{"eye", "target"}},
		{"absent module", list{"--module", "game=absent.dll"}, nil, exitUsage, list{"absent.dll"}},
		{"reserved module", list{"--module", "shaders=" + truncated}, nil, exitUsage, list{"shaders", "reserved"}},
		{"bad flag", list{"--size", "big"}, nil, exitUsage, list{"--size", "WxH"}},
		{"unknown adapter", list{"--adapter", "metal"}, nil, exitUsage, list{"metal", "vulkan"}},
		{"export of one frame", list{"--export", "engine-native", "--frames", "1"}, nil, exitUsage, list{"--frames 2", "no history"}},
		{"export without taa", list{"--export", "engine-native", "--aa", "none"}, nil, exitUsage, list{"--export", "--aa none"}},
		{"absent device", list{"--device", "Voodoo2"}, nil, exitEnvironment, list{"Voodoo2"}},
		{"absent device index", list{"--device", "99"}, nil, exitEnvironment, list{"99"}},
		{"no driver", nil, noDriver(t), exitEnvironment, list{"driver", "mesa-vulkan-drivers"}},
		{"bad input and no driver", list{truncated}, noDriver(t), exitUsage, list{"cut.gltf"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := newFolder(t)
			out.capture(t, c.args...).with(c.env...).fails(c.code, c.words...)
			out.mustNotExist(t)
		})
	}
}

func TestUsage(t *testing.T) {
	rendercap(t, "capture").fails(exitUsage, "-o DIR")
	rendercap(t, "captrue").fails(exitUsage, "captrue", "capture")
	mustContain(t, rendercap(t, "--version").exits(0).stdout.String(), "rendercap ")
	mustContain(t, rendercap(t, "capture", "--help").exits(0).stdout.String(), "Examples:", "--size WxH", "(default 1280x720)")
}

func TestExitCodesAreTheDocumentedOnes(t *testing.T) {
	for want, err := range map[int]error{1: &job.VerdictError{}, 2: errors.New("other"), 3: &scene.GlyphMiss{}, 4: adapter.Environmentf("lost")} {
		if got := exitCode(fmt.Errorf("wrapped: %w", err)); got != want {
			t.Errorf("%T gives exit %d, want %d", err, got, want)
		}
	}
}
