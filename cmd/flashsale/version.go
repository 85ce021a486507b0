package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release. Other builds have the one that the go command recorded.
var version string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			name := version
			if build, ok := debug.ReadBuildInfo(); ok && name == "" {
				name = build.Main.Version
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "flashsale %s %s/%s %s\n", name, runtime.GOOS, runtime.GOARCH, runtime.Version())
			return err
		},
	}
}
