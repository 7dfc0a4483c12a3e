package main

import (
	"errors"

	"github.com/spf13/cobra"

	"rendercap/adapter/screen"
	"rendercap/capture/store"
	"rendercap/cmd/internal/job"
	"rendercap/cmd/internal/sandbox"
	"rendercap/internal/words"
	"rendercap/renderer/vulkan"
	"rendercap/renderer/window"
)

func viewCommand() *cobra.Command {
	var options sandbox.Options
	var vsync, loop, replay, allowOutside bool
	var at int
	open := func(title string, size job.Size) (screen.Window, screen.Presenter, error) {
		w, err := window.Open(window.Options{Title: title, Width: size[0], Height: size[1]})
		if err != nil {
			return nil, nil, err
		}
		return w, vulkan.NewPresenter(w, vsync), nil
	}
	cmd := &cobra.Command{
		Use:   "view [INPUT | CAPTURE [CAPTURE]]",
		Short: "Look at a scene, or at a capture's frames, in a window",
		Long: `Show INPUT, a scenario or a .gltf or .glb file, in a window, and load it again
when one of its files changes. With no INPUT, show the built-in demo. H lists the keys.

Given a capture, browse its stored frames and buffers; given two, flip between
them. With --replay, play the scene that a capture made with --bundle holds.`,
		Example: `  rendercap view
  rendercap view Fox.glb --animation Run
  rendercap view level.json --at 37 -o shots
  rendercap view Duck.glb --record visit.jsonl && rendercap capture visit.jsonl -o out/visit
  rendercap view before after`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if replay && len(args) != 1 {
				return errors.New("--replay needs one capture, made with --bundle")
			}
			if cmd.Flags().Changed("at") {
				options.At = &at
			}
			if !replay && namesCaptures(args) {
				return viewStored(cmd, args, options, allowOutside, open)
			}
			if len(args) > 0 {
				options.Path = args[0]
			}
			if cmd.Flags().Changed("loop") {
				options.Loop = &loop
			}
			options.Out = cmd.OutOrStdout()
			s, err := sandbox.Run(cmd.Context(), options, open)
			if s.Frames > 0 {
				found := store.Summary{ValidationErrors: s.Errors, ValidationWarnings: s.Warnings}
				cmd.Printf("%s on %s; validation %s\n", words.Count(s.Frames, "frame"), s.Device.Name, validationText(s.Device.Validating, found))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Shots, "output", "o", ".", "write screenshots and captured frames in `DIR`")
	flags.StringVar(&options.Record, "record", "", "write the visit to `FILE`, as a scenario that capture can replay")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "let --record replace a FILE that is not a recording")
	flags.BoolVar(&options.Paused, "paused", false, "hold the first frame")
	flags.IntVar(&at, "at", 0, "begin paused on `FRAME`, as capture draws it")
	flags.BoolVar(&loop, "loop", false, "start a scenario again at its end (default: the demo alone)")
	flags.BoolVar(&replay, "replay", false, "play the scene in a capture's bundle, in place of its stored frames")
	flags.BoolVar(&allowOutside, "allow-outside", false, "let a capture that is browsed name files outside its folder")
	flags.BoolVar(&options.HUD, "hud", true, "show the head-up display")
	flags.BoolVar(&vsync, "vsync", true, "wait for the display's refresh")
	defaults := sandbox.Defaults().Over(job.Defaults())
	defaults.Frames = nil
	options.Settings.Bind(flags, defaults)
	flags.Lookup("size").Usage = "the window's first size in pixels, as `WxH`"
	flags.Lookup("frames").Usage = "close after `N` frames (default: stay open)"
	flags.Lookup("orbit").Usage = "circle the scene, once over --frames or else every 12 seconds"
	for _, name := range append(job.Flags(job.Exporting), "adapter", "input-script") {
		flags.Lookup(name).Hidden = true // each is refused with its reason
	}
	return cmd
}
