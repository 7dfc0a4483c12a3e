//go:build headless

package window

import (
	"rendercap/adapter"
	"rendercap/adapter/screen"
)

// Open gives an *adapter.EnvironmentError, since this build has no windows.
func Open(Options) (screen.Window, error) {
	return nil, adapter.Environmentf("cannot open a window: this program was built with the headless tag; %s", tryCapture)
}
