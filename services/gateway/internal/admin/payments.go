package admin

import (
	"context"
	"fmt"
	"strings"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (s *server) listPayments(ctx context.Context, c *call) error {
	page, err := httpio.Page(c.query)
	if err != nil {
		return err
	}
	state, known := pb.PaymentStates.Parse(c.query.Get("state"))
	if !known {
		return problem.Invalid("state must be one of %s", strings.Join(pb.PaymentStates.All(), ", "))
	}
	list, err := s.Orders.ListPayments(ctx, &pb.ListPaymentsRequest{State: state, Page: page})
	if err != nil {
		return err
	}
	return reply(c, api.NewList(list.Payments, list.NextCursor, api.NewPayment))
}

func (s *server) markRefunded(ctx context.Context, c *call) error {
	marked, err := s.Orders.MarkRefunded(ctx, &pb.MarkRefundedRequest{PaymentId: c.id})
	if err != nil {
		return err
	}
	payment := api.NewPayment(marked.Payment)
	s.record(ctx, "payment.refunded", payment.OrderID, fmt.Sprintf("payment %s of %s %s", payment.ID, payment.Amount, payment.Currency))
	return reply(c, payment)
}
