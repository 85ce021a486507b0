package server

import (
	"context"

	"google.golang.org/protobuf/proto"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
	"example.com/flashsale/services/activity/internal/store"
)

// SwitchSale publishes, pauses, resumes or ends a sale.
func (s *Server) SwitchSale(ctx context.Context, request *pb.SwitchSaleRequest) (*pb.SwitchSaleResponse, error) {
	if err := checkActor(request.GetActor()); err != nil {
		return nil, err
	}
	var record *store.Record
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if record, err = tx.Sale(request.GetId()); err != nil {
			return err
		}
		before := proto.CloneOf(record.Sale)
		kind, err := throw(record.Sale, request.GetSwitch(), tx.NowMs)
		if err != nil || proto.Equal(before, record.Sale) {
			return err
		}
		return tx.Save(request.GetActor(), store.Change{Record: record, Kind: kind, Detail: rules.Describe(before, record.Sale, s.Shop.Zone)})
	})
	if err != nil {
		return nil, err
	}
	// A pause is in force as soon as Redis has it, and must not wait behind the queue that it is to stop.
	s.Gate.Enforce(ctx, request.GetSwitch() == pb.Switch_SWITCH_PUBLISH, record.Sale)
	s.Stock.Refresh(ctx, record.Sale)
	return &pb.SwitchSaleResponse{Sale: record.Sale}, nil
}

// throw applies a switch to a sale, and names it for the log. A repeat leaves the sale as it is.
func throw(sale *pb.Sale, step pb.Switch, nowMs int64) (kind string, err error) {
	if !sale.Published && step != pb.Switch_SWITCH_PUBLISH {
		return "", problem.Conflict("the sale is a draft; publish it first, or delete it")
	}
	switch step {
	case pb.Switch_SWITCH_PUBLISH:
		if !sale.Published {
			if faults := rules.Publish(sale); len(faults) > 0 {
				return "", problem.Conflict("%s", faults)
			}
		}
		return "sale.publish", nil
	case pb.Switch_SWITCH_PAUSE:
		sale.Paused = true
		return "sale.pause", nil
	case pb.Switch_SWITCH_RESUME:
		sale.Paused = false
		return "sale.resume", nil
	case pb.Switch_SWITCH_END:
		sale.EndsAtMs = min(sale.EndsAtMs, nowMs)
		return "sale.end", nil
	default:
		return "", problem.Invalid("switch must be publish, pause, resume or end")
	}
}

// ChangeStock adds units, or cuts free ones.
func (s *Server) ChangeStock(ctx context.Context, request *pb.ChangeStockRequest) (*pb.ChangeStockResponse, error) {
	if err := checkActor(request.GetActor()); err != nil {
		return nil, err
	}
	sale, err := s.Stock.Change(ctx, store.StockRequest{SaleID: request.GetId(), Key: request.GetKey(), Delta: request.GetDelta(), Actor: request.GetActor()})
	return &pb.ChangeStockResponse{Sale: sale}, err
}
