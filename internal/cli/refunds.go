package cli

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/api"
)

func (o *options) listRefunds() *cobra.Command {
	var made bool
	command := listing[api.Payment]{
		use: "refunds", short: "List the payments that are due to be paid back",
		items: func(ctx context.Context, s session, _ []string) iter.Seq2[api.Payment, error] {
			if made {
				return s.Payments(ctx, api.PaymentRefunded)
			}
			return s.Payments(ctx, api.PaymentRefundDue)
		},
		header: []string{"PAYMENT", "AMOUNT", "ORDER", "RECEIVED", "REASON"},
		row: func(t *terminal, p api.Payment) []string {
			return []string{p.ID, p.Amount + " " + string(p.Currency), p.OrderID, t.time(p.CreatedAt), p.Reason}
		},
		none: "No refunds.",
	}.command(o)
	command.Flags().BoolVar(&made, "made", false, "list those that were paid back instead")
	return command
}

func markRefunded(ctx context.Context, s session, args []string) error {
	payment, err := s.MarkRefunded(ctx, args[0])
	if err != nil {
		return err
	}
	return show(s.terminal, payment, func() { s.line("Payment %s of %s %s is refunded.", payment.ID, payment.Amount, payment.Currency) })
}
