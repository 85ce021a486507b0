// Package orders serves OrderService. It checks requests and hands them to the state machine.
package orders

import (
	"context"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/feed"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

// Eraser forgets a shopper in tables that are not the record's.
type Eraser interface {
	Erase(ctx context.Context, userID string) error
}

// Server implements pb.OrderServiceServer.
type Server struct {
	pb.UnimplementedOrderServiceServer
	store *record.Store
	feed  *feed.Feed
	line  Eraser
}

// NewServer makes a server.
func NewServer(store *record.Store, events *feed.Feed, line Eraser) *Server {
	return &Server{store: store, feed: events, line: line}
}

// step takes the order of a batch's item i through the state machine.
type step func(i int, order *life.Order, now int64) *problem.Error

// changeEach changes a batch of orders in one transaction. Prepare reads what the batch's step needs.
func (s *Server) changeEach(ctx context.Context, refs []*pb.OrderRef, prepare func(tx *gorm.DB, locked map[string]*life.Order) (step, error)) (results []*pb.OrderResult, err error) {
	ids, err := orderIDs(refs)
	if err != nil {
		return nil, err
	}
	err = s.store.Change(ctx, ids, func(tx *gorm.DB, locked map[string]*life.Order, now int64) error {
		take, err := prepare(tx, locked)
		if err == nil {
			results = answer(refs, locked, func(i int, order *life.Order) *problem.Error { return take(i, order, now) })
		}
		return err
	})
	return results, err
}

// changeOne is for the calls of admins, whose refusal is the call's error.
func (s *Server) changeOne(ctx context.Context, orderID string, take func(order *life.Order, now int64) *problem.Error) (order *life.Order, err error) {
	err = s.store.Change(ctx, []string{orderID}, func(_ *gorm.DB, locked map[string]*life.Order, now int64) error {
		if order = locked[orderID]; order == nil {
			return problem.NotFound("order")
		}
		if refusal := take(order, now); refusal != nil {
			return refusal
		}
		return nil
	})
	return order, err
}

func orderIDs(refs []*pb.OrderRef) ([]string, error) {
	ids := make([]string, len(refs))
	for i, ref := range refs {
		ids[i] = ref.GetOrderId()
	}
	return ids, checkBatch(len(ids))
}

func checkBatch(size int) error {
	if size > pb.MaxBatch {
		return problem.Invalid("a batch has at most %d items", pb.MaxBatch)
	}
	return nil
}

// answer gives each item's order as it stands after visit, or its refusal.
func answer(refs []*pb.OrderRef, found map[string]*life.Order, visit func(i int, order *life.Order) *problem.Error) []*pb.OrderResult {
	results := make([]*pb.OrderResult, len(refs))
	for i, ref := range refs {
		order := found[ref.GetOrderId()]
		if order == nil || ref.UserId != "" && ref.UserId != order.UserID {
			results[i] = &pb.OrderResult{Problem: problem.NotFound("order").Problem}
		} else if refusal := visit(i, order); refusal != nil {
			results[i] = &pb.OrderResult{Problem: refusal.Problem}
		} else {
			results[i] = &pb.OrderResult{Order: order.Proto()}
		}
	}
	return results
}
