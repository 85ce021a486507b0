package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/rs/xid"
	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/goods"
	"example.com/flashsale/services/activity/internal/rules"
	"example.com/flashsale/services/activity/internal/store"
)

const actionKind = "sale.import"

// addRow plans one row. A row with mistakes still takes its place in the
// calendar, so that what else is wrong with the file shows in the same pass.
func (p *plan) addRow(row goods.Row, calendar calendar) error {
	if calendar == nil || row.Sale.StartsAtMs == 0 {
		return nil
	}
	slot := calendar.at(row.Sale.StartsAtMs)
	switch {
	case slot.row != 0:
		p.fault(row.Number, "sku", "row %d has the same SKU and start; delete one of the two, or correct its start", slot.row)
		return nil
	case len(slot.stored) > 1:
		p.fault(row.Number, "sku", "%d stored sales have this SKU and start, so the row could mean any of them; move or delete all but one", len(slot.stored))
		return nil
	}
	slot.row = row.Number
	if !row.Sound {
		if len(slot.stored) == 0 {
			slot.setEnd(row.Sale.EndsAtMs)
		}
		return nil
	}

	digest, err := p.file.Digest(row)
	if err != nil {
		return fmt.Errorf("digest row %d: %w", row.Number, err)
	}
	slot.item = &pb.ImportedSale{Row: row.Number, Notes: slices.Clone(row.Notes)}
	p.Items = append(p.Items, slot.item)
	if len(slot.stored) == 0 {
		p.create(slot.item, row, digest)
	} else {
		p.update(slot.item, row, digest, slot.stored[0])
	}
	slot.setEnd(slot.item.Sale.EndsAtMs)
	return nil
}

func (p *plan) create(item *pb.ImportedSale, row goods.Row, digest []byte) {
	item.Sale, item.Change = rules.Draft(row.Sale), pb.ImportChange_IMPORT_CHANGE_CREATED
	p.Summary.Created++
	detail := "created: " + rules.Outline(item.Sale, p.zone)
	if p.publish(row, item.Sale) {
		detail = "created and published: " + rules.Outline(item.Sale, p.zone)
	}
	if item.Sale.EndsAtMs <= p.nowMs {
		item.Notes = append(item.Notes, "the window is already over")
	}
	record := &store.Record{Sale: item.Sale, ImportedDigest: digest, ImportedStock: row.Sale.Stock}
	p.changes = append(p.changes, store.Change{Record: record, Kind: actionKind, Detail: detail})
}

// publish reports whether it published the sale.
func (p *plan) publish(row goods.Row, sale *pb.Sale) bool {
	if !p.options.GetPublish() || sale.Published {
		return false
	}
	p.faultAll(row, rules.Publish(sale))
	return true
}

func (p *plan) faultAll(row goods.Row, faults rules.Faults) {
	for _, fault := range faults {
		p.fault(row.Number, fault.Field, "%s", fault.Message)
	}
}

// update plans a row that has a sale. A cell that reads as it did at the last import
// leaves its field alone, or mending a title would undo a price corrected by hand.
func (p *plan) update(item *pb.ImportedSale, row goods.Row, digest []byte, record *store.Record) {
	stored := record.Sale
	sale, delta := p.file.Correct(stored, row, digest, record.ImportedDigest), int64(0)
	if asWritten := p.file.Overlay(stored, row); !proto.Equal(asWritten, sale) {
		item.Notes = append(item.Notes, "where the row is as last imported, the changes made since then stay ("+rules.Describe(asWritten, sale, p.zone)+")")
	}
	corrected := !bytes.Equal(digest, record.ImportedDigest)
	if corrected {
		delta = p.correct(item, row, record, sale)
		record.ImportedDigest, record.ImportedStock = digest, row.Sale.Stock
	}
	p.publish(row, sale)
	record.Sale, item.Sale = sale, sale

	if !proto.Equal(sale, stored) {
		p.changes = append(p.changes, store.Change{Record: record, Kind: actionKind, Detail: rules.Describe(stored, sale, p.zone)})
	} else if corrected {
		p.marked = append(p.marked, record)
	}
	if delta != 0 {
		// The stored stock follows only when the change is made. The item shows what it will be.
		item.Sale = proto.CloneOf(sale)
		item.Sale.Stock += delta
		p.stockChanges = append(p.stockChanges, stockChange{item: item, request: store.StockRequest{
			SaleID: sale.Id, Key: "import-" + xid.New().String(), Delta: delta, Actor: p.options.GetActor(), Pending: true, AtMs: p.nowMs,
		}})
	}

	if proto.Equal(item.Sale, stored) {
		item.Change = pb.ImportChange_IMPORT_CHANGE_UNCHANGED
		p.Summary.Unchanged++
		return
	}
	item.Change, item.Notes = pb.ImportChange_IMPORT_CHANGE_UPDATED, append(item.Notes, rules.Describe(stored, item.Sale, p.zone))
	p.Summary.Updated++
}

// correct trims a corrected row's sale to what the stored one allows, and
// returns the stock change that a published sale needs besides.
func (p *plan) correct(item *pb.ImportedSale, row goods.Row, record *store.Record, sale *pb.Sale) (delta int64) {
	stored := record.Sale
	if row.Sale.Currency != sale.Currency {
		p.fault(row.Number, "price", "the row is in %s and its sale in %s; give the sale's currency in a currency column", row.Sale.Currency, sale.Currency)
	}
	if stored.Published && stored.EndsAtMs <= p.nowMs && sale.EndsAtMs != stored.EndsAtMs {
		item.Notes = append(item.Notes, "the sale has ended, and an import does not reopen it, so its end stays")
		sale.EndsAtMs = stored.EndsAtMs
	}

	switch isNew := row.Sale.Stock != cmp.Or(record.ImportedStock, stored.BaseStock); {
	case isNew && p.changingStock[stored.Id]:
		p.fault(row.Number, "stock", "another stock change of this sale is still under way; import again in a moment")
		sale.Stock = stored.Stock
	case sale.Stock == stored.Stock:
	case !isNew:
		item.Notes = append(item.Notes, fmt.Sprintf("the row's stock is not new, so the stock stays at %d", stored.Stock))
		sale.Stock = stored.Stock
	case rules.Started(stored, p.nowMs):
		p.fault(row.Number, "stock", "the sale has started, so an import cannot take its stock from %d to %d; make a stock change instead", stored.Stock, sale.Stock)
		sale.Stock = stored.Stock
	case stored.Published:
		delta, sale.Stock = sale.Stock-stored.Stock, stored.Stock
	}

	p.faultAll(row, rules.CheckEdit(stored, sale))
	p.faultAll(row, rules.Frozen(stored, sale, p.nowMs, rules.Started(stored, p.nowMs)))
	return delta
}
