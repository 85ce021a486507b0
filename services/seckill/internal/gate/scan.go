package gate

import (
	"context"
	"fmt"
	"strconv"
)

const scanPage = 5000

// ScanUnits visits the stock list in pages. While units move, it may miss some or see some twice.
func (g *Gate) ScanUnits(ctx context.Context, saleID string, visit func(unit int64)) error {
	for start := int64(0); ; start += scanPage {
		page, err := g.redis.LRange(ctx, key(saleID, "stock"), start, start+scanPage-1).Result()
		if err != nil {
			return fmt.Errorf("read the stock list: %w", err)
		}
		for _, text := range page {
			// What is no number reads as 0, which no stock has.
			unit, _ := strconv.ParseInt(text, 10, 64)
			visit(unit)
		}
		if len(page) < scanPage {
			return nil
		}
	}
}

// ScanRecords visits every shopper's record, some perhaps twice.
func (g *Gate) ScanRecords(ctx context.Context, view *View, visit func(Record)) error {
	for cursor := uint64(0); ; {
		page, next, err := g.redis.HScan(ctx, key(view.Flag.SaleId, "status"), cursor, "", scanPage).Result()
		if err != nil {
			return fmt.Errorf("read the statuses: %w", err)
		}
		for i := 1; i < len(page); i += 2 {
			visit(view.parseRecord(page[i]))
		}
		if cursor = next; cursor == 0 {
			return nil
		}
	}
}
