package orders

import (
	"context"

	"google.golang.org/grpc"
	"gorm.io/gorm"

	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

// GetOrders implements pb.OrderServiceServer.
func (s *Server) GetOrders(ctx context.Context, request *pb.GetOrdersRequest) (*pb.GetOrdersResponse, error) {
	ids, err := orderIDs(request.Orders)
	if err != nil {
		return nil, err
	}
	found, err := s.read(ctx, ids)
	if err != nil {
		return nil, err
	}
	return &pb.GetOrdersResponse{Results: answer(request.Orders, found, func(int, *life.Order) *problem.Error { return nil })}, nil
}

// GetOrderHistory implements pb.OrderServiceServer.
func (s *Server) GetOrderHistory(ctx context.Context, request *pb.GetOrderHistoryRequest) (*pb.GetOrderHistoryResponse, error) {
	found, err := s.read(ctx, []string{request.OrderId})
	if err != nil {
		return nil, err
	}
	if found[request.OrderId] == nil {
		return nil, problem.NotFound("order")
	}
	return &pb.GetOrderHistoryResponse{Steps: found[request.OrderId].History()}, nil
}

func (s *Server) read(ctx context.Context, ids []string) (map[string]*life.Order, error) {
	found, err := record.Orders(s.store.Read(ctx), ids)
	if err != nil {
		return nil, err
	}
	return record.ByID(found), record.Complete(s.store.Read(ctx), found)
}

// ListOrders implements pb.OrderServiceServer.
func (s *Server) ListOrders(ctx context.Context, request *pb.ListOrdersRequest) (*pb.ListOrdersResponse, error) {
	filter, err := checkFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	before, limit, err := paging.Parse[string](request.Page)
	if err != nil {
		return nil, err
	}
	found, err := record.Newest(s.store.Read(ctx), filter, before, limit+1)
	if err != nil {
		return nil, err
	}
	found, next := paging.Cut(found, limit, func(order *life.Order) string { return order.ID })
	page, err := present(s.store.Read(ctx), found)
	return &pb.ListOrdersResponse{Orders: page, NextCursor: next}, err
}

// ExportOrders implements pb.OrderServiceServer.
func (s *Server) ExportOrders(request *pb.ExportOrdersRequest, stream grpc.ServerStreamingServer[pb.ExportOrdersResponse]) error {
	filter, err := checkFilter(request.Filter)
	if err != nil {
		return err
	}
	db := s.store.Read(stream.Context())
	return record.Each(db, filter, func(found []*life.Order) error {
		page, err := present(db, found)
		if err != nil {
			return err
		}
		return stream.Send(&pb.ExportOrdersResponse{Orders: page})
	})
}

func checkFilter(filter *pb.OrderFilter) (*pb.OrderFilter, error) {
	switch {
	case filter == nil:
		return &pb.OrderFilter{}, nil
	case filter.State != pb.State_STATE_UNSPECIFIED && !filter.State.OfOrder():
		return nil, problem.Invalid("state must be one that an order can have")
	}
	return filter, nil
}

func present(tx *gorm.DB, found []*life.Order) ([]*pb.Order, error) {
	if err := record.Complete(tx, found); err != nil {
		return nil, err
	}
	page := make([]*pb.Order, len(found))
	for i, order := range found {
		page[i] = order.Proto()
	}
	return page, nil
}

// ListEvents implements pb.OrderServiceServer.
func (s *Server) ListEvents(ctx context.Context, request *pb.ListEventsRequest) (*pb.ListEventsResponse, error) {
	after, limit, err := paging.Parse[int64](request.Page)
	if err != nil {
		return nil, err
	}
	events, last, err := s.feed.Page(ctx, after, limit)
	return &pb.ListEventsResponse{Events: events, NextCursor: paging.Cursor(last)}, err
}
