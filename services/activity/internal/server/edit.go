package server

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/rules"
	"example.com/flashsale/services/activity/internal/store"
)

const flagTimeout = 5 * time.Second

// UpdateSale replaces the fields that an admin chooses.
func (s *Server) UpdateSale(ctx context.Context, request *pb.UpdateSaleRequest) (*pb.UpdateSaleResponse, error) {
	if err := checkActor(request.GetActor()); err != nil {
		return nil, err
	}
	wanted := request.GetSale()
	view := s.Store.Read(ctx)
	before, err := readVersion(view, wanted)
	if err != nil {
		return nil, err
	}
	edited, err := s.judge(ctx, before.Sale, wanted, view.NowMs)
	if err != nil {
		return nil, err
	}

	if !proto.Equal(edited, before.Sale) {
		detail := rules.Describe(before.Sale, edited, s.Shop.Zone)
		var record *store.Record
		// The version stands for all that judge saw, which had to ask other services and so ran outside.
		err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
			if record, err = readVersion(tx.View, wanted); err != nil {
				return err
			}
			record.Sale = proto.CloneOf(edited)
			return tx.Save(request.GetActor(), store.Change{Record: record, Kind: "sale.update", Detail: detail})
		})
		if err != nil {
			return nil, err
		}
		edited = record.Sale
	}
	s.Gate.Enforce(ctx, !before.Sale.Terms().InGate(view.NowMs), edited)
	s.Stock.Refresh(ctx, edited)
	return &pb.UpdateSaleResponse{Sale: edited}, nil
}

// readVersion finds the sale that an edit began from.
func readVersion(view store.View, wanted *pb.Sale) (*store.Record, error) {
	record, err := view.Sale(wanted.GetId())
	if err == nil && record.Sale.Version != wanted.GetVersion() {
		return nil, problem.Conflict("the sale has changed since version %d and is now at %d; read it again and repeat the edit",
			wanted.GetVersion(), record.Sale.Version)
	}
	return record, err
}

// judge returns the sale after an edit, or refuses the edit.
func (s *Server) judge(ctx context.Context, stored, wanted *pb.Sale, nowMs int64) (*pb.Sale, error) {
	edited := rules.Edited(stored, wanted)
	rules.FillDefaults(edited, s.Shop.Currency)
	if stored.Published && edited.Stock != stored.Stock {
		// The edit may carry the stock that GetSale showed, which knows of refunds.
		shown := proto.CloneOf(stored)
		if s.Stock.Refresh(ctx, shown); edited.Stock == shown.Stock {
			edited.Stock = stored.Stock
		}
	}
	if faults := rules.CheckEdit(stored, edited); len(faults) > 0 {
		return nil, problem.Invalid("%s", faults)
	}

	hasEntries := false
	if rules.MovesOpening(stored, edited) && rules.Started(stored, nowMs) {
		ctx, cancel := context.WithTimeout(ctx, flagTimeout)
		defer cancel()
		answer, err := s.Seckill.GetFlags(ctx, &pb.GetFlagsRequest{SaleIds: []string{stored.Id}})
		if err != nil {
			return nil, fmt.Errorf("ask whether the sale has entries: %w", err)
		}
		// A sale that is not loaded may have had entries before Redis lost it.
		flag := answer.GetFlags()[0]
		hasEntries = !flag.GetLoaded() || flag.GetEntrants() > 0 || flag.GetHolders() > 0
	}
	if faults := rules.Frozen(stored, edited, nowMs, hasEntries); len(faults) > 0 {
		return nil, problem.Conflict("%s", faults)
	}
	return edited, nil
}
