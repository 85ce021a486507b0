package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"example.com/flashsale/pkg/settings"
)

func serveCommand() *cobra.Command {
	serve := &cobra.Command{
		Use:   "serve ROLE",
		Short: "Run one role, or all",
		Long:  "Runs one role, or all. Each flag is an environment variable too: --jwt-secret is FLASHSALE_JWT_SECRET.",
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a role: all, gateway, activity, seckill, worker or order")
		},
	}
	for _, info := range roles() {
		command := &cobra.Command{Use: string(info.role), Short: info.about, Args: cobra.NoArgs}
		config := newConfig(info, command.Flags())
		command.RunE = func(command *cobra.Command, _ []string) error {
			if err := settings.FromEnvironment(command.Flags(), os.Getenv); err != nil {
				return err
			}
			return runNode(command.Context(), config, nil)
		}
		serve.AddCommand(command)
	}
	return serve
}
