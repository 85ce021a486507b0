// Package bench is the load test. It goes through the HTTP API as users do, with real tokens and codes,
// and stops at the first wrong answer or failed audit.
package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

type workload struct {
	name, about string
	run         func(*bench, context.Context) error
}

func workloads() []workload {
	return []workload{
		{"all-win", "more stock than entries; counts orders committed in SQL, until the last", (*bench).allWin},
		{"stampede", "the crowd enters twice for 1,000 units", (*bench).stampede},
		{"polling", "the crowd reads its statuses twice", (*bench).polling},
		{"catalogue", "the details of 200 sales", (*bench).catalogue},
		{"checkout", "half the crowd confirms, and then pays", (*bench).checkout},
		{"expiry", "the orders of half the crowd fall due at one moment", (*bench).expiry},
		{"lone", "one shopper at a time on an idle system, from entry to held", (*bench).lone},
		{"many-sales", "all win, over 500 sales", (*bench).manySales},
		{"quantities", "all win, 1 to 5 units each", (*bench).quantities},
		{"keys", "a tenth of the crowd, with new RS256 and ES256 tokens; needs --serve-jwks", (*bench).keys},
		{"waiters", "all win, on 10,000 connections that each wait for their answer", (*bench).waiters},
		{"churn", "100 units that keep selling out and returning", (*bench).churn},
		{"import", "files with a row for a twentieth and for half of the crowd", (*bench).importGoods},
		{"export", "a tenth of the crowd's orders, and all of them", (*bench).export},
		{"pages", "the admin lists and the console's pages", (*bench).pages},
		{"draw", "draws among half the crowd and five times the crowd, for 10,000 units", (*bench).draw},
	}
}

// bench is one run.
type bench struct {
	options
	admin    *adminclient.Client
	progress io.Writer
	report   report
	// ceiling is the address of the bare handler.
	ceiling string
	// name keeps this run's shoppers and SKUs apart from those of others.
	name  string
	crowd []shopper
	keyed []signer
	// sales are all that the run has published.
	sales []string

	// These are made by the first workload that needs them.
	sold      *sale
	shelf     []*sale
	addresses []string
}

func run(ctx context.Context, o options, out, progress io.Writer) (err error) {
	chosen, err := choose(o.workloads)
	if err != nil {
		return err
	}
	b := &bench{options: o, admin: adminclient.New(o.adminURL, o.adminToken), progress: progress, name: strings.ToLower(rand.Text()[:6])}
	if _, err := b.admin.Settings(ctx); err != nil {
		return fmt.Errorf("reach the system: %w", err)
	}
	stopCeiling, err := b.startCeiling(ctx)
	if err != nil {
		return err
	}
	defer stopCeiling()
	stopKeys, err := b.serveKeys(ctx)
	if err != nil {
		return err
	}
	defer stopKeys()
	if b.crowd, err = b.newCrowd(b.hs256(), o.shoppers); err != nil {
		return err
	}
	if err := b.fillTables(ctx); err != nil {
		return err
	}

	for round := range o.rounds {
		for _, w := range chosen {
			_, _ = fmt.Fprintf(progress, "round %d of %d: %s\n", round+1, o.rounds, w.name)
			if err := w.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
	}
	memory := peakMemory(o.watch)
	if err := b.audit(ctx); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%d shoppers, %d connections, medians of %d rounds with their range\n\n%s%s\nThe audit of %d sales passed.\n",
		o.shoppers, o.connections, o.rounds, b.report.tables(), memory, len(b.sales))
	return errors.Join(err, b.report.writeChart(o.chart))
}

func choose(names []string) ([]workload, error) {
	all := workloads()
	if slices.Contains(names, "all") {
		return all, nil
	}
	var chosen []workload
	for _, name := range names {
		i := slices.IndexFunc(all, func(w workload) bool { return w.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q; see --help", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) fillTables(ctx context.Context) error {
	for left := b.preload; left > 0; left -= len(b.crowd) {
		_, _ = fmt.Fprintf(b.progress, "preloading: %d orders to go\n", left)
		if _, err := b.sellTo(ctx, b.crowd[:min(left, len(b.crowd))], api.SaleInput{}); err != nil {
			return fmt.Errorf("preload: %w", err)
		}
	}
	return nil
}

func (b *bench) audit(ctx context.Context) error {
	bar := b.newBar("audit", len(b.sales))
	defer func() { _ = bar.Finish() }()
	for _, id := range b.sales {
		audit, err := b.admin.Audit(ctx, api.AuditRequest{SaleID: id})
		if err != nil {
			return fmt.Errorf("audit sale %s: %w", id, err)
		}
		if !audit.OK {
			return fmt.Errorf("sale %s fails the audit:\n  %s", id, strings.Join(audit.Sales[0].Findings, "\n  "))
		}
		_ = bar.Add(1)
	}
	return nil
}

func (b *bench) skip(what, why string) error {
	_, err := fmt.Fprintf(b.progress, "  left out %s: %s\n", what, why)
	return err
}
