package cli

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/api"
)

func (o *options) shoppers() *cobra.Command {
	return group("shoppers", "Block shoppers, and erase their personal details",
		o.block(),
		o.command("unblock SHOPPER", "Take a shopper off the block list", unblock),
		listing[api.Block]{
			use: "blocked", short: "List the blocked shoppers",
			items:  func(ctx context.Context, s session, _ []string) iter.Seq2[api.Block, error] { return s.Blocks(ctx) },
			header: []string{"SINCE", "SHOPPER", "REASON"},
			row: func(t *terminal, block api.Block) []string {
				return []string{t.time(block.At), block.UserID, block.Reason}
			},
			none: "Nobody is blocked.",
		}.command(o),
		o.command("erase SHOPPER", "Delete a shopper's addresses and the copies on their orders, for good", erase),
	)
}

func (o *options) block() *cobra.Command {
	var reason string
	command := o.command("block SHOPPER", "Keep a shopper out of every sale", func(ctx context.Context, s session, args []string) error {
		block, err := s.Block(ctx, args[0], reason)
		if err != nil {
			return err
		}
		return show(s.terminal, block, func() { s.line("Blocked %s.", block.UserID) })
	})
	command.Flags().StringVar(&reason, "reason", "", "a `note` for other admins")
	return command
}

func unblock(ctx context.Context, s session, args []string) error {
	if err := s.Unblock(ctx, args[0]); err != nil {
		return err
	}
	return show(s.terminal, map[string]string{"unblocked": args[0]}, func() { s.line("%s is not blocked.", args[0]) })
}

func erase(ctx context.Context, s session, args []string) error {
	erased, err := s.Erase(ctx, args[0])
	if err != nil {
		return err
	}
	return show(s.terminal, erased, func() {
		s.line("Erased %d from the address book of %s, and the address on %s.", erased.Addresses, args[0], count(erased.Orders, "order"))
	})
}
