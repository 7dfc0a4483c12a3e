package adapter

import "slices"

// Has reports whether the engine offers a capability.
func (i Info) Has(c Capability) bool { return slices.Contains(i.Capabilities, c) }

// Require checks that the host can run the engine, and that the engine offers
// the buffers and capabilities. Its error is an *EnvironmentError.
func (i Info) Require(buffers BufferSet, capabilities ...Capability) error {
	if i.Interface < 1 || i.Interface > Version {
		return Environmentf("adapter %s has interface version %d; this program supports 1 to %d", i.Name, i.Interface, Version)
	}
	if lacking := buffers &^ i.Buffers; lacking != 0 {
		return Environmentf("adapter %s lacks the buffer %s; it offers %s", i.Name, lacking, i.Buffers)
	}
	for _, c := range capabilities {
		if !i.Has(c) {
			return Environmentf("adapter %s lacks the capability %s; it offers %s", i.Name, c, i.Capabilities)
		}
	}
	return nil
}
