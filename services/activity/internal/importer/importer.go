// Package importer turns a file of goods into sales: all of it, or nothing.
// The API, the command, the console and the daily folder all come here.
package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/goods"
	"example.com/flashsale/services/activity/internal/stock"
	"example.com/flashsale/services/activity/internal/store"
)

const (
	// MaxMistakes is the most mistakes that one answer lists.
	MaxMistakes = 10_000

	// settleTimeout is how long an import waits for its stock changes. The rest follow in the background.
	settleTimeout = 5 * time.Second
)

// Importer imports files.
type Importer struct {
	store *store.Store
	shop  settings.Shop
	stock *stock.Keeper
	gate  stock.Enforcer
	// turn lets one import run at a time, as the largest holds a few hundred MB.
	turn chan struct{}
}

// New makes an importer.
func New(sales *store.Store, shop settings.Shop, keeper *stock.Keeper, gate stock.Enforcer) *Importer {
	return &Importer{store: sales, shop: shop, stock: keeper, gate: gate, turn: make(chan struct{}, 1)}
}

// Result is what an import did, or in a dry run would do.
type Result struct {
	Summary *pb.ImportSummary
	// Items are in the file's order. There is at least one.
	Items []*pb.ImportedSale
}

// Receipt writes in the import's own transaction. An error from it undoes the import.
type Receipt func(tx *store.Tx, summary *pb.ImportSummary) error

// Import reads a file and stores its sales. receipt may be nil.
func (m *Importer) Import(ctx context.Context, options *pb.ImportOptions, data []byte, receipt Receipt) (Result, error) {
	reader, err := goods.NewReader(options, m.shop.Zone, m.shop.Currency)
	if err != nil {
		return Result{}, problem.Invalid("%v", err)
	}
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	file, err := reader.Read(data)
	if err != nil {
		return Result{}, problem.New(pb.Code_CODE_TOO_LARGE, "%v", err)
	}

	var p *plan
	if options.GetDryRun() || len(file.Mistakes) > 0 {
		if p, err = newPlan(m.store.Read(ctx), file, options, m.shop.Zone); err != nil {
			return Result{}, err
		}
		return p.Result, nil
	}
	// Planning inside the transaction is what makes two imports of one file, on any nodes, create each sale once.
	err = m.store.Write(ctx, func(tx *store.Tx) (err error) {
		if p, err = newPlan(tx.View, file, options, m.shop.Zone); err != nil {
			return err
		}
		if receipt != nil {
			if err := receipt(tx, p.Summary); err != nil {
				return err
			}
		}
		return p.write(tx)
	})
	if err != nil {
		return Result{}, err
	}
	m.putIntoForce(ctx, p)
	return p.Result, nil
}

func (m *Importer) putIntoForce(ctx context.Context, p *plan) {
	settling, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	for _, change := range p.stockChanges {
		sale, err := m.stock.Settle(settling, change.request)
		if err == nil {
			change.item.Sale = sale
			continue
		}
		outcome := "will follow in a moment"
		if stock.IsRefusal(err) {
			reason, _ := problem.From(err)
			outcome = "was refused: " + reason.GetDetail()
			change.item.Sale.Stock -= change.request.Delta
		}
		change.item.Notes = append(change.item.Notes, fmt.Sprintf("the stock change of %+d %s", change.request.Delta, outcome))
	}

	var changed []*pb.Sale
	for _, item := range p.Items {
		if item.Change != pb.ImportChange_IMPORT_CHANGE_UNCHANGED {
			changed = append(changed, item.Sale)
		}
	}
	m.gate.Enforce(ctx, true, changed...)
}

// refuse lists a file's mistakes from the top down.
func refuse(mistakes []*pb.CellNote) error {
	slices.SortStableFunc(mistakes, func(a, b *pb.CellNote) int { return cmp.Compare(a.Row, b.Row) })
	count := fmt.Sprintf("%d mistakes", len(mistakes))
	if len(mistakes) == 1 {
		count = "1 mistake"
	} else if len(mistakes) > MaxMistakes {
		count += fmt.Sprintf(", of which the first %d are listed", MaxMistakes)
	}
	refusal := problem.New(pb.Code_CODE_INVALID_FILE, "the file has %s; nothing was imported", count)
	refusal.Problem.Errors = mistakes[:min(len(mistakes), MaxMistakes)]
	return refusal
}
