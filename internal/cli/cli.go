// Package cli holds the commands that run a shop from a terminal, through its admin API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

// Commands gives the admin commands. Their owner fills --admin-url and --admin-token from the environment.
func Commands() []*cobra.Command {
	o := &options{}
	commands := []*cobra.Command{o.importFile(), o.sales(), o.orders(), o.shoppers(), o.audit(), o.deadLetters(), o.log()}
	for _, command := range commands {
		flags := command.PersistentFlags()
		flags.StringVar(&o.url, "admin-url", "http://127.0.0.1:8081", "the `URL` of the admin API")
		flags.StringVar(&o.token, "admin-token", "", "the admin `token`; prefer FLASHSALE_ADMIN_TOKEN, which other users of this machine cannot see")
		flags.BoolVar(&o.json, "json", false, "print JSON")
	}
	return commands
}

// options are the flags that every command has.
type options struct {
	url, token string
	json       bool
}

// session is one run of a command: a shop to call, and a terminal to answer on.
type session struct {
	*adminclient.Client
	*terminal
	// now is the shop's time.
	now time.Time
}

type action func(ctx context.Context, s session, args []string) error

// command makes a command that takes exactly the arguments that its usage line names.
func (o *options) command(use, short string, run action) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, SilenceUsage: true,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) != strings.Count(use, " ") {
				return fmt.Errorf("usage: %s", command.UseLine())
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			t := &terminal{out: command.OutOrStdout(), notices: command.ErrOrStderr(), json: o.json}
			err := o.run(command.Context(), t, run, args)
			if refusal, ok := errors.AsType[*api.Problem](err); ok && o.json {
				printJSON(t, refusal)
			}
			if err != nil {
				return errors.New(printable(err.Error())) // a refusal may quote what somebody typed
			}
			return t.err
		},
	}
}

func (o *options) run(ctx context.Context, t *terminal, run action, args []string) error {
	if o.token == "" {
		return errors.New("set FLASHSALE_ADMIN_TOKEN to the shop's admin token")
	}
	client := adminclient.New(o.url, o.token)
	// Asking first also shows a wrong address or token before a large file is sent.
	shop, err := client.Settings(ctx)
	if refusal, ok := errors.AsType[*api.Problem](err); ok && refusal.Code == api.CodeUnauthenticated {
		refusal.Detail = "the shop does not accept this admin token; check FLASHSALE_ADMIN_TOKEN"
		return refusal
	}
	if err != nil {
		return fmt.Errorf("cannot reach the admin API; check FLASHSALE_ADMIN_URL: %w", err)
	}
	if t.zone, err = time.LoadLocation(shop.Timezone); err != nil {
		return fmt.Errorf("the shop's zone: %w", err)
	}
	return run(ctx, session{client, t, shop.Now}, args)
}

// group makes a command that only holds others. Left to itself, cobra would answer a misspelt one with
// its help and success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	parent.AddCommand(commands...)
	return parent
}
