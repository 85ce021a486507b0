package admin

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// editAttempts bounds how often an edit without a version starts again because another came between.
const editAttempts = 10

func (s *server) createSale(ctx context.Context, c *call) error {
	body, err := readBody[saleBody](c)
	if err != nil {
		return err
	}
	if err := body.checkRequired(); err != nil {
		return err
	}
	sale := &pb.Sale{Currency: string(s.Shop.Currency)}
	if err := body.applyTo(sale, s.Shop.Zone); err != nil {
		return err
	}
	if err := body.checkReadOnly(api.NewAdminSale(sale, nil, time.Now(), s.Shop.Zone)); err != nil {
		return err
	}
	created, err := s.Activity.CreateSale(ctx, &pb.CreateSaleRequest{Actor: actorOf(ctx), Sale: sale})
	if err != nil {
		return err
	}
	return s.replySale(ctx, c, http.StatusCreated, created.Sale)
}

func (s *server) editSale(ctx context.Context, c *call) error {
	body, err := readBody[saleBody](c)
	if err != nil {
		return err
	}
	if err := body.takeVersion(c.r.Header.Get("If-Match")); err != nil {
		return err
	}
	var triedVersion int64
	var refusal error
	for range editAttempts {
		sale, err := s.findSale(ctx, c.id)
		if err != nil {
			return err
		}
		if sale.Version == triedVersion {
			break // nobody came between, so the conflict is the edit's own
		}
		triedVersion = sale.Version
		if err := s.edit(ctx, sale, body); err != nil {
			return err
		}
		var updated *pb.UpdateSaleResponse
		if updated, refusal = s.Activity.UpdateSale(ctx, &pb.UpdateSaleRequest{Actor: actorOf(ctx), Sale: sale}); refusal == nil {
			return s.replyChanged(ctx, c, updated.Sale)
		}
		if !problem.Is(refusal, pb.Code_CODE_CONFLICT) {
			break
		}
	}
	return refusal
}

func (s *server) edit(ctx context.Context, sale *pb.Sale, body saleBody) error {
	if body.Version.HasValue() && body.Version.Value != sale.Version {
		return problem.Conflict("the sale has changed since version %d and is now at version %d; read it again and redo the edit",
			body.Version.Value, sale.Version)
	}
	if body.readOnly != (readOnly{}) {
		if err := body.checkReadOnly(s.show(ctx, sale)[0]); err != nil {
			return err
		}
	}
	return body.applyTo(sale, s.Shop.Zone)
}

// takeVersion lets If-Match stand for the body's version.
func (b *saleBody) takeVersion(ifMatch string) error {
	if ifMatch == "" || ifMatch == "*" {
		return nil
	}
	// A proxy that compresses answers makes their ETag weak.
	version, err := strconv.ParseInt(strings.Trim(strings.TrimPrefix(ifMatch, "W/"), `"`), 10, 64)
	if err != nil {
		return problem.Invalid(`If-Match must be the sale's version, such as "3"`)
	}
	if b.Version.HasValue() && b.Version.Value != version {
		return problem.Invalid("If-Match names version %d, and the body version %d", version, b.Version.Value)
	}
	b.Version = api.Set(version)
	return nil
}
