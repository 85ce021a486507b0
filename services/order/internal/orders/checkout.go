package orders

import (
	"context"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

// ConfirmOrders implements pb.OrderServiceServer.
func (s *Server) ConfirmOrders(ctx context.Context, request *pb.ConfirmOrdersRequest) (*pb.ConfirmOrdersResponse, error) {
	refs := make([]*pb.OrderRef, len(request.Confirmations))
	for i, confirmation := range request.Confirmations {
		refs[i] = confirmation.Order
	}
	results, err := s.changeEach(ctx, refs, func(tx *gorm.DB, locked map[string]*life.Order) (step, error) {
		var holders []string
		for _, order := range locked {
			if order.State == life.Held {
				holders = append(holders, order.UserID)
			}
		}
		books, err := record.Books(tx, holders)
		return func(i int, order *life.Order, now int64) *problem.Error {
			return order.Confirm(now, request.Confirmations[i].AddressId, books[order.UserID])
		}, err
	})
	return &pb.ConfirmOrdersResponse{Results: results}, err
}

// CancelOrders implements pb.OrderServiceServer.
func (s *Server) CancelOrders(ctx context.Context, request *pb.CancelOrdersRequest) (*pb.CancelOrdersResponse, error) {
	results, err := s.changeEach(ctx, request.Orders, func(*gorm.DB, map[string]*life.Order) (step, error) {
		return func(_ int, order *life.Order, now int64) *problem.Error { return order.Cancel(now) }, nil
	})
	return &pb.CancelOrdersResponse{Results: results}, err
}

// RevokeOrder implements pb.OrderServiceServer.
func (s *Server) RevokeOrder(ctx context.Context, request *pb.RevokeOrderRequest) (*pb.RevokeOrderResponse, error) {
	order, err := s.changeOne(ctx, request.OrderId, func(order *life.Order, now int64) *problem.Error {
		if request.Refund {
			return order.Refund(now, request.Restock)
		}
		return order.Revoke(now, request.Restock)
	})
	if err != nil {
		return nil, err
	}
	return &pb.RevokeOrderResponse{Order: order.Proto()}, nil
}
