package main

import "testing"

func TestDoctorNamesTheDeviceThatCaptureUses(t *testing.T) {
	report := rendercap(t, "doctor").exits(0).stdout.String()
	mustContain(t, report, captured(t).run(t).Device.Name, "VK_LAYER_KHRONOS_validation", "Test frame: drawn")
}

func TestDoctorNamesTheCure(t *testing.T) {
	rendercap(t, "doctor").with(noDriver(t)...).fails(exitEnvironment, "mesa-vulkan-drivers")
}
