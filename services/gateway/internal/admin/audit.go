package admin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// auditsAtOnce is low, as each audit scans a sale's orders while the shop goes on selling.
const auditsAtOnce = 4

func (s *server) audit(ctx context.Context, c *call) error {
	body, err := readBody[api.AuditRequest](c)
	if err != nil {
		return err
	}
	ids, err := s.salesToAudit(ctx, body.SaleID)
	if err != nil {
		return err
	}
	sales := make([]api.SaleAudit, len(ids))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(auditsAtOnce)
	for i, id := range ids {
		group.Go(func() (err error) {
			sales[i], err = s.auditSale(groupCtx, id, body.Repair)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	differs := slices.ContainsFunc(sales, func(sale api.SaleAudit) bool { return len(sale.Findings) > 0 })
	return reply(c, api.Audit{OK: !differs, Sales: sales})
}

func (s *server) auditSale(ctx context.Context, id string, repair bool) (api.SaleAudit, error) {
	result, err := s.Seckill.AuditSale(ctx, &pb.AuditSaleRequest{SaleId: id, Repair: repair})
	if err != nil {
		return api.SaleAudit{}, fmt.Errorf("audit sale %s: %w", id, err)
	}
	if len(result.Repaired) > 0 {
		s.record(ctx, "sale.repair", id, fmt.Sprintf("%.500s", strings.Join(result.Repaired, "; ")))
	}
	return api.NewSaleAudit(id, result), nil
}

// salesToAudit gives the sale that was asked for, or else every sale of the catalogue.
func (s *server) salesToAudit(ctx context.Context, only string) ([]string, error) {
	if only != "" {
		sale, err := s.findSale(ctx, only)
		if err == nil && !sale.Published {
			err = problem.Conflict("the sale is a draft, so there is nothing to audit")
		}
		return []string{only}, err
	}
	var ids []string
	for part := (&pb.GetCatalogueResponse{More: true}); part.More; {
		var err error
		if part, err = s.Activity.GetCatalogue(ctx, &pb.GetCatalogueRequest{AfterRevision: part.Revision}); err != nil {
			return nil, err
		}
		ids = append(ids, api.Map(part.Sales, (*pb.Sale).GetId)...)
	}
	// A sale that changes while the catalogue is read comes twice.
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
