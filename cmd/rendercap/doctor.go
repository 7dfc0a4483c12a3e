package main

import (
	"github.com/spf13/cobra"

	"rendercap/cmd/internal/job"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "List devices, layers and adapters, and the cure for what is missing",
		Long: `List the adapters, Vulkan devices and layers, and render a test frame on the
default device. The exit code is 4 if this machine cannot render.`,
		Example: "  rendercap doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return job.Doctor(cmd.Context(), cmd.OutOrStdout())
		},
	}
}
