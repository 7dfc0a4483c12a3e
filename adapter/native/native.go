// Package native runs an engine from a shared library that implements
// rendercap_adapter.h, which lies beside this file. It needs cgo.
//
// The library runs in this process, with its rights. What it returns is checked,
// but a library that crashes takes the process with it.
package native

/*
#include "rendercap_adapter.h"

static void describe(const rc_adapter *a, rc_info *info) { a->describe(info); }
*/
import "C"

import (
	"errors"
	"fmt"

	"rendercap/adapter"
)

// Open loads the library at path, which is never searched for, and returns an
// engine that has not been started. The engine is an [adapter.InputSource] if it
// has [adapter.CapPlayerInput], and its Info.Modules holds the library's SHA-256
// as "adapter". A library stays loaded until the process ends.
//
// Every failure of the library, here or later, is an *adapter.EnvironmentError.
func Open(path string) (adapter.Engine, error) {
	e := &engine{path: path}
	digest, err := load(path, &e.table)
	if err == nil {
		err = e.describe()
	}
	if err != nil {
		return nil, adapter.Environmentf("adapter %s: %w", path, err)
	}
	e.info.Modules = map[string]string{"adapter": digest}
	if e.info.Has(adapter.CapPlayerInput) {
		return inputEngine{e}, nil
	}
	return e, nil
}

// capabilities is in the order of the RC_CAP_ bits.
var capabilities = [...]adapter.Capability{adapter.CapValidation, adapter.CapMSAA, adapter.CapTAA, adapter.CapPlayerInput, adapter.CapShadows}

// describe asks the library for e.info, and checks it against the table.
func (e *engine) describe() error {
	raw := C.rc_info{size: C.sizeof_rc_info}
	C.describe(&e.table, &raw)

	var read reader
	e.wantsJSON = raw.wants_json != 0
	e.info = adapter.Info{
		Name: read.label("name", raw.name[:]), Version: read.label("version", raw.version[:]),
		Interface: int(e.table.interface_version), Buffers: adapter.BufferSet(raw.buffers),
	}
	for bit, c := range capabilities {
		if raw.capabilities&(1<<bit) != 0 {
			e.info.Capabilities = append(e.info.Capabilities, c)
		}
	}
	input := e.info.Has(adapter.CapPlayerInput)
	switch {
	case read.err != nil:
		return fmt.Errorf("describe: %w", read.err)
	case e.info.Name == "" || e.info.Version == "":
		return fmt.Errorf("describe gave the name %q and the version %q; want both", e.info.Name, e.info.Version)
	case raw.capabilities>>len(capabilities) != 0:
		return fmt.Errorf("describe gave the capabilities %#x; want bits of %#x", raw.capabilities, 1<<len(capabilities)-1)
	case raw.buffers>>adapter.BufferCount != 0:
		return fmt.Errorf("describe gave the buffers %#x; want bits of %#x", raw.buffers, 1<<adapter.BufferCount-1)
	case input && e.info.Interface < 2:
		return errors.New("it offers player_input at interface version 1; that needs version 2")
	case input && e.table.poll_input == nil:
		return errors.New("it offers player_input, but its poll_input is NULL")
	}
	return nil
}
