// Command flashsale runs a flash-sale system, one role or all, and is its admin's tool.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/bench"
	"example.com/flashsale/internal/cli"
	"example.com/flashsale/internal/draw"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process without waiting for the drain.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "flashsale:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "flashsale",
		Short:         "Sell a small stock to a large crowd",
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return adminSettingsFromEnvironment(command.Flags())
		},
	}
	root.AddCommand(demoCommand(), serveCommand(), healthCommand(), versionCommand(), bench.Command(), draw.Command())
	root.AddCommand(cli.Commands()...)
	return root
}
