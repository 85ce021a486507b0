package orders

import (
	"context"

	"gorm.io/gorm"

	"example.com/flashsale/pkg/money"
	"example.com/flashsale/pkg/paging"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/order/internal/life"
	"example.com/flashsale/services/order/internal/record"
)

const maxPaymentIDBytes = 255

// ApplyPayments implements pb.OrderServiceServer.
func (s *Server) ApplyPayments(ctx context.Context, request *pb.ApplyPaymentsRequest) (*pb.ApplyPaymentsResponse, error) {
	refs, paymentIDs := make([]*pb.OrderRef, len(request.Payments)), make([]string, len(request.Payments))
	for i, notice := range request.Payments {
		refs[i], paymentIDs[i] = &pb.OrderRef{OrderId: notice.OrderId}, notice.Id
	}
	results, err := s.changeEach(ctx, refs, func(tx *gorm.DB, _ map[string]*life.Order) (step, error) {
		paidOrders, err := record.PaidOrders(tx, paymentIDs)
		return func(i int, order *life.Order, now int64) *problem.Error {
			notice := request.Payments[i]
			if refusal := checkNotice(notice); refusal != nil {
				return refusal
			}
			if other, known := paidOrders[notice.Id]; known && other != order.ID {
				return problem.Conflict("that payment_id was sent before for another order")
			}
			refusal := order.Pay(now, notice)
			if refusal == nil {
				paidOrders[notice.Id] = order.ID
			}
			return refusal
		}, err
	})
	return &pb.ApplyPaymentsResponse{Results: results}, err
}

func checkNotice(notice *pb.Payment) *problem.Error {
	if notice.Id == "" || len(notice.Id) > maxPaymentIDBytes {
		return problem.Invalid("payment_id must have 1 to %d bytes", maxPaymentIDBytes)
	}
	if notice.Amount < 0 || notice.Amount > money.MaxAmount {
		return problem.Invalid("amount is negative or too large")
	}
	if currency, err := money.ParseCurrency(notice.Currency); err != nil || string(currency) != notice.Currency {
		return problem.Invalid("currency must be an ISO 4217 code in upper case")
	}
	return nil
}

// ListPayments implements pb.OrderServiceServer. It lists newest first.
func (s *Server) ListPayments(ctx context.Context, request *pb.ListPaymentsRequest) (*pb.ListPaymentsResponse, error) {
	before, limit, err := paging.Parse[record.PaymentKey](request.Page)
	if err != nil {
		return nil, err
	}
	states := []pb.PaymentState{life.Applied, life.Owed, life.PaidBack}
	if request.State != pb.PaymentState_PAYMENT_STATE_UNSPECIFIED {
		states = []pb.PaymentState{request.State}
	}
	found, err := record.ListPayments(s.store.Read(ctx), states, before, limit+1)
	response := &pb.ListPaymentsResponse{}
	found, response.NextCursor = paging.Cut(found, limit, func(p life.Payment) record.PaymentKey {
		return record.PaymentKey{CreatedAt: p.CreatedAt, OrderID: p.OrderID, Number: p.Number}
	})
	for _, payment := range found {
		response.Payments = append(response.Payments, payment.Proto())
	}
	return response, err
}

// MarkRefunded implements pb.OrderServiceServer.
func (s *Server) MarkRefunded(ctx context.Context, request *pb.MarkRefundedRequest) (*pb.MarkRefundedResponse, error) {
	paidOrders, err := record.PaidOrders(s.store.Read(ctx), []string{request.PaymentId})
	if err != nil {
		return nil, err
	}
	orderID, known := paidOrders[request.PaymentId]
	if !known {
		return nil, problem.NotFound("payment")
	}
	order, err := s.changeOne(ctx, orderID, func(order *life.Order, now int64) *problem.Error {
		return order.MarkRefunded(now, request.PaymentId)
	})
	if err != nil {
		return nil, err
	}
	return &pb.MarkRefundedResponse{Payment: order.Payment(request.PaymentId).Proto()}, nil
}
