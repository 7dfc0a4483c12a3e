package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/buildinfo"
	"rendercap/internal/platform"
	"rendercap/renderer/vulkan"
	"rendercap/scene"
)

// Doctor writes what this machine offers to w, and draws one small frame of the
// demo. Its error says why the machine cannot render, and the cure.
func Doctor(ctx context.Context, w io.Writer) error {
	var report strings.Builder
	fmt.Fprintf(&report, "rendercap %s\n\nAdapters\n", buildinfo.Version())
	for _, name := range engineNames() {
		info := engines[name]().Describe()
		var capabilities []string
		for _, c := range info.Capabilities {
			capabilities = append(capabilities, string(c))
		}
		fmt.Fprintf(&report, "  %s: interface %d; buffers %s; capabilities %s\n",
			name, info.Interface, info.Buffers, cmp.Or(strings.Join(capabilities, ","), "none"))
	}
	report.WriteString("\nShader compiler\n")
	if path, err := exec.LookPath("glslc"); err == nil {
		fmt.Fprintf(&report, "  %s\n", path)
	} else {
		report.WriteString("  glslc is missing, so your own shaders cannot be compiled. Nothing else needs it.\n" +
			"  To get it: " + platform.Install("glslc", "install the Vulkan SDK") + "\n")
	}
	err := examineVulkan(ctx, &report)
	_, writeErr := io.WriteString(w, report.String())
	return cmp.Or(err, writeErr)
}

func examineVulkan(ctx context.Context, report *strings.Builder) error {
	survey, err := vulkan.Survey()
	if err != nil {
		return err
	}
	report.WriteString("\nDevices (* is the default; choose another with --device)\n")
	for i, d := range survey.Devices {
		mark := " "
		if i == survey.Best {
			mark = "*"
		}
		fmt.Fprintf(report, "%s %d: %s; %s; driver %s; API %s\n", mark, i, d.Name, d.Type, d.Driver, d.API)
	}
	report.WriteString("\nLayers\n")
	for _, layer := range survey.Layers {
		fmt.Fprintf(report, "  %s\n", layer)
	}
	validation := adapter.ValidationOn
	if !survey.Validation {
		validation = adapter.ValidationOff
		report.WriteString("  The validation layer is missing, so captures will not be validated.\n" +
			"  To get it: " + platform.Install("vulkan-validationlayers", "install the Vulkan SDK") + "\n")
	}
	if err := drawTestFrame(ctx, validation); err != nil {
		return fmt.Errorf("the test frame failed: %w", err)
	}
	fmt.Fprintf(report, "\nTest frame: drawn, with validation %s\n", validation)
	return nil
}

func drawTestFrame(ctx context.Context, validation adapter.Validation) error {
	var p probe
	r, err := Start(Demo(), Options{Settings: Settings{Size: &Size{64, 64}, Validation: &validation}, Sinks: []adapter.Sink{&p}})
	if err != nil {
		return err
	}
	runErr := r.Play(ctx, 1)
	startup := r.Renderer.Device().Startup
	shutdown, stopErr := r.Stop()
	if err := cmp.Or(runErr, stopErr); err != nil {
		return err
	}
	for _, m := range slices.Concat(startup, p.messages, shutdown) {
		if m.Severity == adapter.SeverityError {
			return &VerdictError{"validation reports " + m.ID}
		}
	}
	if !p.drawn {
		return adapter.Environmentf("the driver drew nothing; try another with --device")
	}
	return nil
}

// probe is a sink for one frame that has an id buffer.
type probe struct {
	drawn    bool
	messages []adapter.Message
}

func (*probe) Delta(int, *scene.Delta, uint64, *adapter.Rejected) error { return nil }

func (p *probe) Frame(r *adapter.Result) error {
	p.drawn = slices.Max(r.Frame.Pixels[adapter.ID]) > 0
	p.messages = slices.Clone(r.Frame.Messages)
	return nil
}
