// Command rendercap renders a changing scene through Vulkan and records each
// frame exactly. This package holds flags, wiring and exit codes; the logic is
// in cmd/internal/job.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"rendercap/cmd/internal/job"
	"rendercap/internal/buildinfo"
	"rendercap/internal/platform"
)

// commands makes the subcommands. Each has a file of its own.
var commands = []func() *cobra.Command{
	captureCommand,
	runCommand,
	importCommand,
	viewCommand,
	serveCommand,
	checkCommand,
	diffCommand,
	bisectCommand,
	inspectCommand,
	testCommand,
	benchCommand,
	doctorCommand,
	manCommand,
}

func main() {
	slog.SetDefault(slog.New(sentences{w: os.Stderr}))

	platform.BindChildren()
	// The first signal lets the frames in flight finish; the next one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "rendercap:", oneLine(err.Error()))
		os.Exit(exitCode(err))
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rendercap",
		Short: "Render a scene through Vulkan and record each frame exactly",
		Example: `  rendercap capture -o out/scene                                 the built-in demo
  rendercap capture Duck.glb -o out/scene --orbit --frames 120   one turn around a model
  rendercap view Duck.glb                                        look at it in a window
  rendercap doctor                                               what this machine can do`,
		Version:       buildinfo.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(os.Stdout)
	root.SetVersionTemplate("rendercap {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	for _, create := range commands {
		cmd := create()
		cmd.Flags().SortFlags = false
		completeFlags(cmd)
		root.AddCommand(cmd)
	}
	return root
}

// inputArgument returns the optional INPUT, or else the demo.
func inputArgument(args []string) *job.Input {
	if len(args) == 0 {
		return job.Demo()
	}
	return job.Open(args[0])
}
