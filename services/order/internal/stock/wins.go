package stock

import (
	"context"
	"errors"

	"gorm.io/gorm"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/line"
	"example.com/flashsale/services/order/internal/record"
)

// StoreWins implements pb.StockServiceServer.
//
// Redis is nearly always right, so the first try assumes that none of the orders, shoppers and units is
// in SQL yet, and inserts without looking. Where a unique key objects, the next try reads what is there.
func (s *Server) StoreWins(ctx context.Context, request *pb.StoreWinsRequest) (*pb.StoreWinsResponse, error) {
	for _, sale := range request.Sales {
		if err := checkSaleID(sale.Terms.GetSaleId()); err != nil {
			return nil, err
		}
	}
	var stored *plan
	blind := true
	err := s.store.Settle(ctx, func(tx *gorm.DB) (err error) {
		defer func() { blind = false }()
		if stored, err = makePlan(tx, request.Sales, s.store.Now(), blind); errors.Is(err, errMustLook) {
			stored, err = makePlan(tx, request.Sales, s.store.Now(), false)
		}
		if err != nil {
			return err
		}
		return s.carryOut(tx, stored)
	})
	if err != nil {
		return nil, err
	}
	if s.sizes != nil {
		s.sizes.WithLabelValues("stored_wins").Observe(float64(len(stored.won)))
	}
	if len(stored.fromLine) > 0 {
		s.store.Outbox.Ring()
	}
	return stored.response, nil
}

func (s *Server) carryOut(tx *gorm.DB, p *plan) error {
	if err := s.store.Insert(tx, p.won); err != nil {
		return err
	}
	for saleID, userIDs := range p.served {
		if err := line.Serve(tx, saleID, userIDs); err != nil {
			return err
		}
	}
	// A worker that dies now has its entries delivered again, but nothing would bring back a shopper who
	// has just left the line. So the outbox carries those wins.
	return s.store.WriteOutbox(tx, p.fromLine)
}

// learn reads what SQL has of the wins' units, shoppers and orders. The units come first: an order that
// commits meanwhile is then seen as itself, and not as a stranger who has its units.
func (p *plan) learn(tx *gorm.DB, sale *pb.SaleWins) error {
	var (
		units             []int64
		orderIDs, userIDs []string
	)
	for _, win := range sale.Wins {
		units = append(units, win.Units...)
		orderIDs, userIDs = append(orderIDs, win.OrderId), append(userIDs, win.UserId)
	}
	saleID := sale.Terms.SaleId
	owners, err := record.Owners(tx, saleID, units)
	if err != nil {
		return err
	}
	for number := range owners {
		p.taken[unit{saleID, number}] = true
	}
	attempts, err := record.Attempts(tx, saleID, userIDs)
	if err != nil {
		return err
	}
	named, err := record.Orders(tx, orderIDs)
	for _, order := range append(attempts, named...) {
		p.know(order)
	}
	return err
}
