package admin

import (
	"context"
	"net/http"
	"strconv"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (s *server) listSales(ctx context.Context, c *call) error {
	page, err := httpio.Page(c.query)
	if err != nil {
		return err
	}
	request := &pb.ListSalesRequest{Page: page, Sku: c.query.Get("sku")}
	if request.EndsAfterMs, request.StartsBeforeMs, err = c.parseSpan("ends_after", "starts_before", s.Shop.Zone); err != nil {
		return err
	}
	list, err := s.Activity.ListSales(ctx, request)
	if err != nil {
		return err
	}
	return reply(c, api.List[api.AdminSale]{Items: s.show(ctx, list.Sales...), NextCursor: list.NextCursor})
}

func (s *server) getSale(ctx context.Context, c *call) error {
	sale, err := s.findSale(ctx, c.id)
	if err != nil {
		return err
	}
	return s.replySale(ctx, c, http.StatusOK, sale)
}

func (s *server) findSale(ctx context.Context, id string) (*pb.Sale, error) {
	found, err := s.Activity.GetSale(ctx, &pb.GetSaleRequest{Id: id})
	return found.GetSale(), err
}

func (s *server) deleteSale(ctx context.Context, c *call) error {
	if _, err := s.Activity.DeleteSale(ctx, &pb.DeleteSaleRequest{Actor: actorOf(ctx), Id: c.id}); err != nil {
		return err
	}
	httpio.WriteEmpty(c.w)
	return nil
}

func (s *server) switchSale(step pb.Switch) handler {
	return func(ctx context.Context, c *call) error {
		switched, err := s.Activity.SwitchSale(ctx, &pb.SwitchSaleRequest{Actor: actorOf(ctx), Id: c.id, Switch: step})
		if err != nil {
			return err
		}
		return s.replyChanged(ctx, c, switched.Sale)
	}
}

func (s *server) copySale(ctx context.Context, c *call) error {
	body, err := readBody[api.CopyRequest](c)
	if err != nil {
		return err
	}
	startsAtMs, err := parseTime("starts_at", body.StartsAt, s.Shop.Zone)
	if err != nil {
		return err
	}
	copied, err := s.Activity.CopySale(ctx, &pb.CopySaleRequest{Actor: actorOf(ctx), Id: c.id, StartsAtMs: startsAtMs})
	if err != nil {
		return err
	}
	return s.replySale(ctx, c, http.StatusCreated, copied.Sale)
}

func (s *server) replyChanged(ctx context.Context, c *call, sale *pb.Sale) error {
	if sale.Published {
		s.Changed(ctx)
	}
	return s.replySale(ctx, c, http.StatusOK, sale)
}

func (s *server) replySale(ctx context.Context, c *call, status int, sale *pb.Sale) error {
	c.w.Header().Set("ETag", `"`+strconv.FormatInt(sale.Version, 10)+`"`)
	if status == http.StatusCreated {
		c.w.Header().Set("Location", "/admin/v1/sales/"+sale.Id)
	}
	httpio.WriteJSON(c.w, status, s.show(ctx, sale)[0])
	return nil
}
