// Package stock serves StockService: the record of who has which unit.
package stock

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"gorm.io/gorm"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

const (
	maxSaleIDBytes = 64
	// unitsPerPage is how many unit numbers are read at a time.
	unitsPerPage = 10_000
)

// Server implements pb.StockServiceServer.
type Server struct {
	pb.UnimplementedStockServiceServer
	store *record.Store
	sizes prometheus.ObserverVec
}

// NewServer makes a server. Sizes may be nil.
func NewServer(store *record.Store, sizes prometheus.ObserverVec) *Server {
	return &Server{store: store, sizes: sizes}
}

func checkSaleID(id string) error {
	if id == "" || len(id) > maxSaleIDBytes {
		return problem.Invalid("a sale's id has 1 to %d bytes", maxSaleIDBytes)
	}
	return nil
}

// GetShifts implements pb.StockServiceServer.
func (s *Server) GetShifts(ctx context.Context, request *pb.GetShiftsRequest) (*pb.GetShiftsResponse, error) {
	shifts, err := record.Shifts(s.store.Read(ctx), request.SaleIds)
	return &pb.GetShiftsResponse{Shifts: shifts}, err
}

// CountUnits implements pb.StockServiceServer.
func (s *Server) CountUnits(ctx context.Context, request *pb.CountUnitsRequest) (*pb.CountUnitsResponse, error) {
	response := &pb.CountUnitsResponse{}
	err := s.store.Snapshot(ctx, func(tx *gorm.DB) (err error) {
		if response.Shift, err = record.Shift(tx, request.SaleId); err != nil {
			return err
		}
		return record.Units(tx, request.SaleId).Count(&response.Taken).Error
	})
	return response, err
}

// GetLedger implements pb.StockServiceServer.
func (s *Server) GetLedger(ctx context.Context, request *pb.GetLedgerRequest) (*pb.GetLedgerResponse, error) {
	units, err := record.Ledger(s.store.Read(ctx), request.SaleId)
	return &pb.GetLedgerResponse{Held: units[life.Held], Unpaid: units[life.Unpaid], Paid: units[life.Paid]}, err
}

// GetHoldings implements pb.StockServiceServer.
func (s *Server) GetHoldings(ctx context.Context, request *pb.GetHoldingsRequest) (*pb.GetHoldingsResponse, error) {
	latest, err := record.Latest(s.store.Read(ctx), request.SaleId, request.UserIds)
	response := &pb.GetHoldingsResponse{}
	for _, userID := range request.UserIds {
		if order := latest[userID]; order != nil {
			response.Holdings = append(response.Holdings, order.Holding())
		}
	}
	return response, err
}

// ReadSale implements pb.StockServiceServer.
func (s *Server) ReadSale(request *pb.ReadSaleRequest, stream grpc.ServerStreamingServer[pb.ReadSaleResponse]) error {
	if err := checkSaleID(request.SaleId); err != nil {
		return err
	}
	db := s.store.Read(stream.Context())
	shift, err := record.Shift(db, request.SaleId)
	if err != nil {
		return err
	}
	if err := stream.Send(&pb.ReadSaleResponse{Shift: shift}); err != nil {
		return err
	}

	err = record.Each(db, &pb.OrderFilter{SaleId: request.SaleId}, func(page []*life.Order) error {
		holdings := make([]*pb.Holding, len(page))
		for i, order := range page {
			holdings[i] = order.Holding()
		}
		return stream.Send(&pb.ReadSaleResponse{Holdings: holdings})
	})
	if err != nil {
		return err
	}

	for after := int64(0); ; {
		var retired []int64
		err := record.Units(db, request.SaleId).Where("unit > ? AND order_id IS NULL", after).
			Order("unit").Limit(unitsPerPage).Pluck("unit", &retired).Error
		if err != nil || len(retired) == 0 {
			return err
		}
		if err := stream.Send(&pb.ReadSaleResponse{RetiredUnits: retired}); err != nil {
			return err
		}
		after = retired[len(retired)-1]
	}
}
