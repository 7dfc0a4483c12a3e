package main

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/player"
	"rendercap/cmd/internal/serve"
	"rendercap/renderer/vulkan"
	"rendercap/renderer/window"
)

// serveWindow holds the flags of serve --window.
type serveWindow struct {
	wanted, vsync, hud bool
	bindings           string
}

func (w *serveWindow) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&w.wanted, "window", false, "show the frames in a window, and send the peer its keyboard and gamepad input")
	flags.StringVar(&w.bindings, "bindings", "", "read the window's table of controls and actions from `FILE`")
	flags.BoolVar(&w.vsync, "vsync", true, "let the window wait for the display's refresh")
	flags.BoolVar(&w.hud, "hud", true, "draw the window's head-up display")
}

// around checks the options and calls run with them, and with a window if one is wanted.
func (w *serveWindow) around(flags *pflag.FlagSet, o serve.Options, run func(serve.Options) error) (err error) {
	if err := o.Check(); err != nil {
		return err
	}
	if !w.wanted {
		if flags.Changed("bindings") || flags.Changed("vsync") || flags.Changed("hud") {
			return errors.New("--bindings, --vsync and --hud need --window")
		}
		return run(o)
	}
	if name := o.Settings.Adapter; name != nil && *name != "vulkan" {
		return errors.New("--window needs --adapter vulkan, not " + *name)
	}
	play := player.Options{Bindings: player.DefaultBindings(), HUD: w.hud}
	if flags.Changed("bindings") {
		if play.Bindings, err = player.ReadBindings(w.bindings); err != nil {
			return err
		}
	}
	size := cmp.Or(o.Settings.Size, job.Defaults().Size)
	opened, err := window.Open(window.Options{Title: player.WaitingTitle, Width: size[0], Height: size[1]})
	if err != nil {
		return err
	}
	defer opened.Close()
	presenter := vulkan.NewPresenter(opened, w.vsync)
	o.Engine = presenter
	if o.Viewer, err = player.New(opened, presenter, play); err != nil {
		return err
	}
	return run(o)
}
