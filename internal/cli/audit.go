package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/api"
)

func (o *options) audit() *cobra.Command {
	var request api.AuditRequest
	command := o.command("audit", "Check that nothing is oversold or undersold; exit 1 if it is", func(ctx context.Context, s session, _ []string) error {
		audit, err := s.Audit(ctx, request)
		if err != nil {
			return err
		}
		if err := show(s.terminal, audit, func() { s.printAudit(audit) }); err != nil || audit.OK {
			return err
		}
		differing := 0
		for _, sale := range audit.Sales {
			differing += min(len(sale.Findings), 1)
		}
		return fmt.Errorf("the audit found differences in %d of %s", differing, count(len(audit.Sales), "sale"))
	})
	command.Flags().StringVar(&request.SaleID, "sale", "", "only this `SALE`, and not every published one")
	command.Flags().BoolVar(&request.Repair, "repair", false, "rebuild Redis from SQL where they differ, and check again")
	return command
}

func (t *terminal) printAudit(audit api.Audit) {
	for _, sale := range audit.Sales {
		for _, repaired := range sale.Repaired {
			t.line("Sale %s, before the repair: %s", sale.SaleID, repaired)
		}
		for _, finding := range sale.Findings {
			t.line("Sale %s: %s", sale.SaleID, finding)
		}
	}
	if audit.OK {
		t.line("Audited %s: every promise holds.", count(len(audit.Sales), "sale"))
	}
}
