package main

import (
	"errors"

	"github.com/spf13/cobra"

	"rendercap/cmd/internal/inspect"
	"rendercap/scene"
)

func inspectCommand() *cobra.Command {
	var options inspect.Options
	var asJSON bool
	var frame int
	var pixel []int
	var object uint32
	cmd := &cobra.Command{
		Use:   "inspect PATH",
		Short: "Say what a model holds, or what a frame or a pixel of a capture shows",
		Long: `List a glTF model's nodes, bounds, clips, cameras, variants and warnings. For a
capture, list the scene as it stood in one frame. --pixel or --object gives each
buffer's value, the object, its draw, and the delta that last changed it.
It needs no GPU.`,
		Example: `  rendercap inspect model.glb
  rendercap inspect out --frame 12 --json
  rendercap inspect out --frame 12 --pixel 640,360
  rendercap inspect out --object 7`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("frame") {
				options.Frame = &frame
			}
			if cmd.Flags().Changed("object") {
				options.Object = new(scene.ObjectID(object))
			}
			if cmd.Flags().Changed("pixel") {
				if len(pixel) != 2 {
					return errors.New("--pixel takes X,Y, such as 640,360")
				}
				options.Pixel = new([2]int(pixel))
			}
			report, err := inspect.Path(args[0], options)
			if err != nil {
				return err
			}
			if asJSON {
				return report.WriteJSON(cmd.OutOrStdout())
			}
			return report.WriteText(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().IntVar(&frame, "frame", 0, "look at frame `N` of a capture (default: its first)")
	cmd.Flags().IntSliceVar(&pixel, "pixel", nil, "look at the pixel `X,Y`, from 0,0 at the top left")
	cmd.Flags().Uint32Var(&object, "object", 0, "look at the object `ID`")
	cmd.Flags().BoolVar(&options.AllowOutside, "allow-outside", false, "let a capture name files outside its folder")
	cmd.Flags().StringVar(&options.Variant, "variant", "", "list a model in its material variant `NAME`")
	cmd.Flags().StringVar(&options.AssetRoot, "asset-root", "", "let a model name any file under `DIR`, which must hold PATH too (default: its own folder)")
	cmd.MarkFlagsMutuallyExclusive("pixel", "object")
	return cmd
}
