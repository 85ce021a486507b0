package admin

import (
	"context"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// getDraw shows what is public of a draw. The console cannot ask the shopper port, which is another origin.
func (s *server) getDraw(ctx context.Context, c *call) error {
	sale, err := s.findSale(ctx, c.id)
	if err != nil {
		return err
	}
	if !sale.Published || sale.DrawAtMs == 0 {
		return problem.NotFound("draw")
	}
	result, err := s.Line.GetDraw(ctx, &pb.GetDrawRequest{SaleId: sale.Id})
	if err != nil && !problem.Is(err, pb.Code_CODE_NOT_FOUND) {
		return err
	}
	return reply(c, api.NewDraw(sale, result))
}
