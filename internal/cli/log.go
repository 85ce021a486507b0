package cli

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/api"
)

func (o *options) log() *cobra.Command {
	var subject, actor string
	command := listing[api.Action]{
		use: "log", short: "List who changed what, newest first",
		items: func(ctx context.Context, s session, _ []string) iter.Seq2[api.Action, error] {
			return s.Actions(ctx, subject, actor)
		},
		header: []string{"AT", "WHO", "WHAT", "SUBJECT", "DETAIL"},
		row: func(t *terminal, a api.Action) []string {
			return []string{t.time(a.At), a.Actor, a.Kind, a.Subject, a.Detail}
		},
		none: "No actions.",
	}.command(o)
	command.Flags().StringVar(&subject, "subject", "", "only the sale, order or shopper with this `id`")
	command.Flags().StringVar(&actor, "actor", "", "only what the admin with this `name` did")
	return command
}
