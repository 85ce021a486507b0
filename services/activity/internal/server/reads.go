package server

import (
	"context"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// GetSale finds a sale, draft or not.
func (s *Server) GetSale(ctx context.Context, request *pb.GetSaleRequest) (*pb.GetSaleResponse, error) {
	record, err := s.Store.Read(ctx).Sale(request.GetId())
	if err != nil {
		return nil, err
	}
	s.Stock.Refresh(ctx, record.Sale)
	return &pb.GetSaleResponse{Sale: record.Sale}, nil
}

// ListSales lists sales by start time.
func (s *Server) ListSales(ctx context.Context, request *pb.ListSalesRequest) (*pb.ListSalesResponse, error) {
	sales, next, err := s.Store.Read(ctx).Sales(request)
	s.Stock.Refresh(ctx, sales...)
	return &pb.ListSalesResponse{Sales: sales, NextCursor: next}, err
}

// GetCatalogue gives what changed after a revision.
func (s *Server) GetCatalogue(ctx context.Context, request *pb.GetCatalogueRequest) (*pb.GetCatalogueResponse, error) {
	return s.Store.Read(ctx).Catalogue(request.GetAfterRevision())
}

// GetTerms gives a published sale's terms, and its seed once the draw is due.
func (s *Server) GetTerms(ctx context.Context, request *pb.GetTermsRequest) (*pb.GetTermsResponse, error) {
	view := s.Store.Read(ctx)
	record, err := view.Sale(request.GetSaleId())
	if err != nil {
		return nil, err
	}
	if !record.Sale.Published {
		return nil, problem.NotFound("sale")
	}
	answer := &pb.GetTermsResponse{Terms: record.Sale.Terms()}
	if view.NowMs >= record.Sale.DrawAtMs {
		answer.DrawSeed = record.DrawSeed
	}
	return answer, nil
}
