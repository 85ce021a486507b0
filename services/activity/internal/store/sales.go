package store

import (
	"crypto/rand"
	"errors"
	"slices"

	"github.com/rs/xid"

	"example.com/flashsale/internal/draw"
	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Record is a sale, with what only this service knows of it.
type Record struct {
	Sale *pb.Sale
	// DrawSeed is secret until the draw.
	DrawSeed []byte
	// ShiftVersion is the Shift.version that the stock reflects.
	ShiftVersion int64
	// ImportedDigest and ImportedStock are of the row that was last imported,
	// if any. They tell a corrected cell from a field that was changed by hand.
	ImportedDigest []byte
	ImportedStock  int64
}

// Sale finds one sale, or refuses with not_found.
func (v View) Sale(id string) (*Record, error) {
	row, err := first[saleRow](v.db.Where("id = ?", id))
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, problem.NotFound("sale")
	}
	return row.record(), nil
}

type saleKey struct {
	StartsAtMs int64  `json:"s"`
	ID         string `json:"i"`
}

// Sales lists a page of sales by start time.
func (v View) Sales(request *pb.ListSalesRequest) ([]*pb.Sale, string, error) {
	after, limit, err := paging.Parse[saleKey](request.GetPage())
	if err != nil {
		return nil, "", err
	}
	query := whereSet(v.db, "sku = ?", request.GetSku())
	query = whereSet(query, "ends_at_ms > ?", request.GetEndsAfterMs())
	query = whereSet(query, "starts_at_ms < ?", request.GetStartsBeforeMs())
	if after != nil {
		query = query.Where("starts_at_ms >= ? AND (starts_at_ms > ? OR id > ?)", after.StartsAtMs, after.StartsAtMs, after.ID)
	}
	var rows []*saleRow
	if err := query.Order("starts_at_ms, id").Limit(limit + 1).Find(&rows).Error; err != nil {
		return nil, "", err
	}
	rows, next := paging.Cut(rows, limit, func(row *saleRow) saleKey { return saleKey{row.StartsAtMs, row.ID} })
	return mapRows(rows, func(row *saleRow) *pb.Sale { return row.record().Sale }), next, nil
}

// SalesOfSKUs finds the sales of those SKUs that start or end at sinceMs or later.
func (v View) SalesOfSKUs(skus []string, sinceMs int64) ([]*Record, error) {
	const skusPerQuery = 500
	var records []*Record
	for some := range slices.Chunk(skus, skusPerQuery) {
		var rows []*saleRow
		if err := v.db.Where("sku IN ? AND (starts_at_ms >= ? OR ends_at_ms >= ?)", some, sinceMs, sinceMs).Find(&rows).Error; err != nil {
			return nil, err
		}
		records = append(records, mapRows(rows, (*saleRow).record)...)
	}
	return records, nil
}

// Change is a new or changed sale, with its line in the log.
type Change struct {
	*Record
	Kind, Detail string
}

// Save stores sales under their next version, and logs each change. A sale
// without an id is new, and gets one.
func (tx *Tx) Save(actor string, changes ...Change) error {
	records, actions := make([]*Record, len(changes)), make([]*pb.Action, len(changes))
	for i, change := range changes {
		sale := change.Sale
		if sale.Id == "" {
			sale.Id = xid.New().String()
		}
		sale.Version++
		sale.UpdatedAtMs = tx.NowMs
		if sale.DrawAtMs == 0 {
			change.DrawSeed = nil
		} else if len(change.DrawSeed) == 0 {
			change.DrawSeed = make([]byte, draw.SeedBytes)
			rand.Read(change.DrawSeed)
		}
		sale.DrawCommitment = commitment(change.DrawSeed)
		records[i], actions[i] = change.Record, &pb.Action{Actor: actor, Kind: change.Kind, Subject: sale.Id, Detail: change.Detail}
	}
	if err := tx.Put(records...); err != nil {
		return err
	}
	return tx.Log(actions...)
}

// Put stores records as they are. Without Save, it is for changes that leave the sale itself alone.
func (tx *Tx) Put(records ...*Record) error {
	return upsert(tx, mapRows(records, func(record *Record) *saleRow { return newSaleRow(record, tx.nextRevision()) })...)
}

// DeleteSale removes a sale and its stock changes.
func (tx *Tx) DeleteSale(id string) error {
	return errors.Join(tx.db.Delete(&saleRow{}, "id = ?", id).Error, tx.db.Delete(&StockRequest{}, "sale_id = ?", id).Error)
}
