package admin

import (
	"context"
	"time"
	"unicode/utf8"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

func (s *server) changeStock(ctx context.Context, c *call) error {
	body, err := readBody[api.StockChange](c)
	if err != nil {
		return err
	}
	key := c.r.Header.Get("Idempotency-Key")
	if key == "" || !utf8.ValidString(key) {
		return problem.Invalid("a stock change needs an Idempotency-Key header: text that is new for this change, and the same when it is sent again")
	}
	changed, err := s.Activity.ChangeStock(ctx, &pb.ChangeStockRequest{Actor: actorOf(ctx), Id: c.id, Key: key, Delta: body.Delta})
	if err != nil {
		return err
	}
	return s.replyChanged(ctx, c, changed.Sale)
}

// getLedger takes the free units from Redis and the rest from SQL, so that the sum is a check on both.
func (s *server) getLedger(ctx context.Context, c *call) error {
	sale, err := s.findSale(ctx, c.id)
	if err != nil {
		return err
	}
	counted, err := s.Stock.GetLedger(ctx, &pb.GetLedgerRequest{SaleId: sale.Id})
	if err != nil {
		return err
	}
	ledger := api.Ledger{Stock: sale.Stock, Held: counted.Held, Unpaid: counted.Unpaid, Paid: counted.Paid}
	ledger.Available = ledger.Stock - ledger.Held - ledger.Unpaid - ledger.Paid
	if flag := s.flags(ctx, time.Now(), sale)[sale.Id]; flag.GetLoaded() {
		ledger.Available = flag.Available
	}
	return reply(c, ledger)
}
