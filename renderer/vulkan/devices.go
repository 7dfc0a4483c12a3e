package vulkan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rendercap/adapter"
	"rendercap/internal/platform"
	"rendercap/renderer/vulkan/internal/vk"
)

var (
	loaderCure = "install it (" + platform.Install("libvulkan1", "it comes with a GPU's driver") + ")"
	driverCure = "install your GPU's driver or the software one (" + platform.Install("mesa-vulkan-drivers", "Mesa's lavapipe") + "), and check VK_ICD_FILENAMES"
	layerCure  = "install it (" + platform.Install("vulkan-validationlayers", "it comes with the Vulkan SDK") + ")"
)

// Report says what Vulkan offers on this machine.
type Report struct {
	Devices []adapter.Device
	// Best is the index of the device used by default.
	Best   int
	Layers []string
	// Validation is true if the Khronos validation layer is installed.
	Validation bool
}

// Survey looks at Vulkan without starting an engine. Its error names the cure.
func Survey() (Report, error) {
	var r Report
	var err error
	if r.Layers, err = vk.Layers(); err != nil {
		return r, explain(err)
	}
	r.Validation = slices.Contains(r.Layers, vk.ValidationLayer)
	instance, err := vk.NewInstance(nil)
	if err != nil {
		return r, explain(err)
	}
	defer instance.Destroy()
	devices, best, err := chooseDevice(instance, "", 0)
	for _, d := range devices {
		r.Devices = append(r.Devices, describeDevice(d))
	}
	r.Best = best
	return r, err
}

// explain adds the cure to a failure to reach any device.
func explain(err error) error {
	switch {
	case errors.Is(err, vk.ErrNoLoader):
		return adapter.Environmentf("%w; %s", err, loaderCure)
	case errors.Is(err, vk.IncompatibleDriver), errors.Is(err, vk.InitializationFailed):
		return adapter.Environmentf("no usable Vulkan driver (%w); %s", err, driverCure)
	}
	return &adapter.EnvironmentError{Err: err}
}

func describeDevice(d *vk.PhysicalDevice) adapter.Device {
	return adapter.Device{Name: d.Name, Type: d.Type, Driver: d.Driver, API: d.API}
}

// chooseDevice lists the devices and picks the best of those that match want:
// an index, part of a name or a driver's name, or empty for any. It must be able
// to present to surface, unless that is zero.
func chooseDevice(instance *vk.Instance, want string, surface vk.Surface) (devices []*vk.PhysicalDevice, best int, err error) {
	if devices, err = instance.PhysicalDevices(); err != nil {
		return nil, 0, explain(err)
	}
	if len(devices) == 0 {
		return nil, 0, adapter.Environmentf("no Vulkan device; %s", driverCure)
	}
	rank := func(d *vk.PhysicalDevice) int {
		return slices.Index([]string{"cpu", "other", "virtual", "integrated", "discrete"}, d.Type)
	}
	index, notIndex := strconv.Atoi(want)
	name := strings.ReplaceAll(strings.ToLower(want), "lavapipe", "llvmpipe")
	var found []string
	best = -1
	for i, d := range devices {
		if surface != 0 {
			d.Aim(surface)
		}
		found = append(found, fmt.Sprintf("%d: %s", i, d.Name))
		matches := notIndex == nil && i == index || notIndex != nil && strings.Contains(strings.ToLower(d.Name+" "+d.Driver), name)
		if d.Lacks != "" {
			found[i] += ", which lacks " + d.Lacks
		} else if matches && (best < 0 || rank(d) > rank(devices[best])) {
			best = i
		}
	}
	switch {
	case best >= 0:
		return devices, best, nil
	case want == "":
		return devices, 0, adapter.Environmentf("no usable Vulkan device (found %s); %s", strings.Join(found, "; "), driverCure)
	}
	return devices, 0, adapter.Environmentf("no usable Vulkan device matches %q; found %s", want, strings.Join(found, "; "))
}
