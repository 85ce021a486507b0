package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

func (o *options) orders() *cobra.Command {
	return group("orders", "Find, cancel, refund and export orders",
		o.listOrders(),
		o.command("show ORDER", "Show an order", func(ctx context.Context, s session, args []string) error {
			return s.showOrder(s.Order(ctx, args[0]))
		}),
		o.orderHistory(),
		o.cancelOrder(),
		o.refundOrder(),
		o.exportOrders(),
		o.listRefunds(),
		o.command("refunded PAYMENT", "Record that a payment was paid back", markRefunded),
	)
}

func orderFilterFlags(flags *pflag.FlagSet, filter *adminclient.OrderFilter) {
	flags.StringVar(&filter.SaleID, "sale", "", "only the orders of this `SALE`")
	flags.StringVar(&filter.UserID, "shopper", "", "only the orders of this `SHOPPER`")
	flags.StringVar((*string)(&filter.State), "state", "", "only orders in this `state`: held, unpaid, paid, expired, cancelled, refund_due or refunded")
	flags.StringVar(&filter.From, "from", "", "only orders from this `date` or time on")
	flags.StringVar(&filter.To, "to", "", "only orders up to and on this `date`, or before this time")
}

func (o *options) listOrders() *cobra.Command {
	var filter adminclient.OrderFilter
	command := listing[api.Order]{
		use: "list", short: "List orders, newest first",
		items: func(ctx context.Context, s session, _ []string) iter.Seq2[api.Order, error] {
			return s.Orders(ctx, filter)
		},
		header: []string{"ORDER", "STATE", "CREATED", "UNITS", "TOTAL", "SKU", "SHOPPER"},
		row: func(t *terminal, order api.Order) []string {
			return []string{
				order.ID, string(order.State), t.time(order.CreatedAt), number(order.Quantity),
				order.Total + " " + string(order.Currency), order.SKU, order.UserID,
			}
		},
		none: "No orders.",
	}.command(o)
	orderFilterFlags(command.Flags(), &filter)
	return command
}

func (o *options) orderHistory() *cobra.Command {
	return listing[api.Step]{
		use: "history ORDER", short: "List what happened to an order",
		items: func(ctx context.Context, s session, args []string) iter.Seq2[api.Step, error] {
			return s.OrderHistory(ctx, args[0])
		},
		header: []string{"AT", "WHAT", "DETAIL"},
		row:    func(t *terminal, step api.Step) []string { return []string{t.time(step.At), step.Kind, step.Detail} },
		none:   "No history.",
	}.command(o)
}

const restockUsage = "put the order's units back on sale; with =false they leave the stock"

func (o *options) cancelOrder() *cobra.Command {
	var restock bool
	command := o.command("cancel ORDER", "Cancel a held or unpaid order", func(ctx context.Context, s session, args []string) error {
		return s.showOrder(s.CancelOrder(ctx, args[0], restock))
	})
	command.Flags().BoolVar(&restock, "restock", true, restockUsage)
	return command
}

func (o *options) refundOrder() *cobra.Command {
	var restock bool
	var command *cobra.Command
	command = o.command("refund ORDER", "Turn a paid order into a refund that is due", func(ctx context.Context, s session, args []string) error {
		if !command.Flags().Changed("restock") {
			return errors.New("add --restock to put the order's units back on sale, or --restock=false to take them out of the stock")
		}
		return s.showOrder(s.RefundOrder(ctx, args[0], restock))
	})
	command.Flags().BoolVar(&restock, "restock", false, "required: "+restockUsage)
	return command
}

func (o *options) exportOrders() *cobra.Command {
	var filter adminclient.OrderFilter
	command := o.command("export FILE", "Write orders to a CSV file, or to standard output for -", func(ctx context.Context, s session, args []string) error {
		return s.save(args[0], func(file io.Writer) error { return s.ExportOrders(ctx, filter, file) })
	})
	orderFilterFlags(command.Flags(), &filter)
	return command
}

// showOrder prints the result of a call that gives an order.
func (t *terminal) showOrder(order api.Order, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{
		{"Order", order.ID},
		{"State", string(order.State)},
		{"Sale", order.SaleID},
		{"Shopper", order.UserID},
		{"Goods", order.SKU + " " + order.Title},
		{"Total", fmt.Sprintf("%s %s (%d at %s)", order.Total, order.Currency, order.Quantity, order.Price)},
		{"Created", t.time(order.CreatedAt)},
		{"Expires", t.optionalTime(order.ExpiresAt)},
	}
	if to := order.Address; to != nil {
		rows = append(rows, []string{"Recipient", to.Recipient}, []string{"Phone", to.Phone}, []string{"Address", to.Address})
	}
	for _, payment := range order.Payments {
		rows = append(rows, []string{"Payment", fmt.Sprintf("%s: %s %s, %s", payment.ID, payment.Amount, payment.Currency, payment.State)})
	}
	return show(t, order, func() { t.table(rows...) })
}
