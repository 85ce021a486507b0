package orders

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

// maxExtensionDays catches a mistyped year, which could not be taken back.
const maxExtensionDays = 90

// ExpireDue closes every order whose deadline has passed. Any number of nodes may run it at once.
func (s *Server) ExpireDue(ctx context.Context) error {
	for found := pb.MaxBatch; found == pb.MaxBatch; {
		err := s.store.ChangeDue(ctx, pb.MaxBatch, func(_ *gorm.DB, locked map[string]*life.Order, now int64) error {
			found = len(locked)
			for _, order := range locked {
				order.Expire(now)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ExtendDeadlines implements pb.OrderServiceServer. It commits a page at a time, so a call that is cut off
// is finished by repeating it.
func (s *Server) ExtendDeadlines(ctx context.Context, request *pb.ExtendDeadlinesRequest) (*pb.ExtendDeadlinesResponse, error) {
	now := s.store.Now()
	if request.SaleId == "" {
		return nil, problem.Invalid("a sale is required")
	}
	if request.UntilMs <= now || request.UntilMs > now+(maxExtensionDays*24*time.Hour).Milliseconds() {
		return nil, problem.Invalid("until must be in the next %d days", maxExtensionDays)
	}

	response := &pb.ExtendDeadlinesResponse{}
	unpaid := &pb.OrderFilter{SaleId: request.SaleId, State: life.Unpaid}
	err := record.Each(s.store.Read(ctx), unpaid, func(page []*life.Order) error {
		ids := make([]string, len(page))
		for i, order := range page {
			ids[i] = order.ID
		}
		earlier := response.Extended
		return s.store.Change(ctx, ids, func(_ *gorm.DB, locked map[string]*life.Order, now int64) error {
			response.Extended = earlier
			for _, order := range locked {
				if order.Extend(now, request.UntilMs) {
					response.Extended++
				}
			}
			return nil
		})
	})
	return response, err
}
