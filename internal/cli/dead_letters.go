package cli

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/api"
)

func (o *options) deadLetters() *cobra.Command {
	list := listing[api.DeadLetter]{
		use: "list", short: "List the messages that the worker gave up on",
		items: func(ctx context.Context, s session, _ []string) iter.Seq2[api.DeadLetter, error] {
			return s.DeadLetters(ctx)
		},
		header: []string{"AT", "QUEUE", "BYTES", "SALES", "REASON"},
		row: func(t *terminal, letter api.DeadLetter) []string {
			sales := cmp.Or(strings.Join(letter.SaleIDs, ","), "undecodable")
			return []string{t.optionalTime(letter.At), letter.Queue, number(letter.SizeBytes), sales, letter.Reason}
		},
		none: "No dead letters.",
	}.command(o)

	var request api.ReplayRequest
	replay := o.command("replay", "Queue the dead letters again", func(ctx context.Context, s session, _ []string) error {
		done, err := s.ReplayDeadLetters(ctx, request)
		if err != nil {
			return err
		}
		return show(s.terminal, done, func() { s.line("%d replayed, %d discarded.", done.Replayed, done.Discarded) })
	})
	replay.Flags().BoolVar(&request.DiscardUndecodable, "discard-undecodable", false, "delete the messages that cannot be decoded; otherwise they stay")

	return group("dead-letters", "List and replay the queue messages that failed", list, replay)
}
