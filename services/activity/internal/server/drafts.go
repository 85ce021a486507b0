package server

import (
	"context"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
	"example.com/flashsale/services/activity/internal/store"
)

// CreateSale stores a draft.
func (s *Server) CreateSale(ctx context.Context, request *pb.CreateSaleRequest) (*pb.CreateSaleResponse, error) {
	if request.GetSale() == nil {
		return nil, problem.Invalid("sale is required")
	}
	sale, err := s.create(ctx, request.GetActor(), request.GetSale(), "sale.create", "")
	return &pb.CreateSaleResponse{Sale: sale}, err
}

// CopySale stores a draft like another sale, at another time.
func (s *Server) CopySale(ctx context.Context, request *pb.CopySaleRequest) (*pb.CopySaleResponse, error) {
	if request.GetStartsAtMs() == 0 {
		return nil, problem.Invalid("starts_at is required")
	}
	original, err := s.Store.Read(ctx).Sale(request.GetId())
	if err != nil {
		return nil, err
	}
	sale := original.Sale
	if sale.EndsAtMs <= sale.StartsAtMs {
		return nil, problem.Conflict("the sale was ended before its start, so it has no window to copy; create a new sale")
	}
	if sale.DrawAtMs >= sale.EndsAtMs {
		return nil, problem.Conflict("the sale was ended before its draw, so it has no window to copy; create a new sale")
	}
	if sale.Stock == 0 {
		sale.Stock = sale.BaseStock
	}
	later := request.GetStartsAtMs() - sale.StartsAtMs
	sale.StartsAtMs += later
	sale.EndsAtMs += later
	if sale.DrawAtMs != 0 {
		sale.DrawAtMs += later
	}
	sale, err = s.create(ctx, request.GetActor(), sale, "sale.copy", "; copied from "+sale.Id)
	return &pb.CopySaleResponse{Sale: sale}, err
}

func (s *Server) create(ctx context.Context, actor string, wanted *pb.Sale, kind, remark string) (*pb.Sale, error) {
	if err := checkActor(actor); err != nil {
		return nil, err
	}
	rules.FillDefaults(wanted, s.Shop.Currency)
	if faults := rules.Check(wanted); len(faults) > 0 {
		return nil, problem.Invalid("%s", faults)
	}
	var sale *pb.Sale
	err := s.Store.Write(ctx, func(tx *store.Tx) error {
		sale = rules.Draft(wanted)
		return tx.Save(actor, store.Change{Record: &store.Record{Sale: sale}, Kind: kind, Detail: rules.Outline(sale, s.Shop.Zone) + remark})
	})
	return sale, err
}

// DeleteSale removes a draft.
func (s *Server) DeleteSale(ctx context.Context, request *pb.DeleteSaleRequest) (*pb.DeleteSaleResponse, error) {
	if err := checkActor(request.GetActor()); err != nil {
		return nil, err
	}
	return &pb.DeleteSaleResponse{}, s.Store.Write(ctx, func(tx *store.Tx) error {
		record, err := tx.Sale(request.GetId())
		if err != nil {
			return err
		}
		sale := record.Sale
		if sale.Published {
			return problem.Conflict("only a draft can be deleted; end the sale instead")
		}
		if err := tx.DeleteSale(sale.Id); err != nil {
			return err
		}
		return tx.Log(&pb.Action{Actor: request.GetActor(), Kind: "sale.delete", Subject: sale.Id, Detail: rules.Outline(sale, s.Shop.Zone)})
	})
}
