package draw

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
)

// Command is flashsale verify-draw.
func Command() *cobra.Command {
	var v verification
	command := &cobra.Command{
		Use:   "verify-draw SALE_ID",
		Short: "Run a sale's draw again from what is public, and compare",
		Long: "Fetches a finished draw's seed and list from the shopper API, checks the seed against the commitment,\n" +
			"and recomputes the list's digest and order. It needs no login. It exits with 1 and names what differs.",
		Example:      "  flashsale verify-draw --url https://sale.example.com --commitment HEX --ticket HEX SALE_ID",
		Args:         cobra.ExactArgs(1),
		SilenceUsage: true,
		RunE: func(command *cobra.Command, args []string) error {
			return v.run(command.Context(), command.OutOrStdout(), args[0])
		},
	}
	flags := command.Flags()
	flags.StringVar(&v.shop, "url", "http://127.0.0.1:8080", "address of the shopper API")
	flags.BytesHexVar(&v.commitment, "commitment", nil, "the sale's draw_commitment, as you saved it before the draw")
	flags.StringVar(&v.ticket, "ticket", "", "your ticket, to find its place")
	return command
}

type verification struct {
	shop, ticket string
	commitment   []byte
}

func (v verification) run(ctx context.Context, out io.Writer, saleID string) error {
	shop, err := url.Parse(v.shop)
	if err != nil || shop.Scheme != "http" && shop.Scheme != "https" || shop.Host == "" {
		return fmt.Errorf("--url must be an http or https address, and %q is not", v.shop)
	}
	if v.commitment != nil && len(v.commitment) != sha256.Size {
		return fmt.Errorf("--commitment must be %d hexadecimal digits", 2*sha256.Size)
	}
	var ticket Ticket
	if v.ticket != "" {
		if ticket, err = ParseTicket(v.ticket); err != nil {
			return fmt.Errorf("--ticket: %w", err)
		}
	}
	result, err := fetch(ctx, shop, saleID)
	if err != nil {
		return err
	}

	faults := result.Verify()
	if v.commitment != nil && !bytes.Equal(v.commitment, result.Commitment) {
		faults = append(faults, fmt.Sprintf("the commitment is now %x, but you saved %x", result.Commitment, v.commitment))
	}
	place, unitsAhead := result.Place(ticket)
	if v.ticket != "" && place == 0 {
		faults = append(faults, fmt.Sprintf("ticket %s is not in the list", ticket))
	}
	if len(faults) > 0 {
		return fmt.Errorf("the draw does not check out:\n  %s", strings.Join(faults, "\n  "))
	}

	report := fmt.Sprintf("The draw checks out: the seed and the list give the published order.\n"+
		"  commitment  %x\n  seed        %x\n  digest      %x\n  tickets     %d\n",
		result.Commitment, result.Seed, result.Digest, result.Tickets)
	if v.commitment == nil {
		report += "The commitment is the one that the shop shows today. To rule out a swap, pass the one that you saved with --commitment.\n"
	}
	if v.ticket != "" {
		report += fmt.Sprintf("Ticket %s drew place %d of %d. Units asked for ahead of it: %d.\n", ticket, place, result.Tickets, unitsAhead)
	}
	_, err = io.WriteString(out, report)
	return err
}
