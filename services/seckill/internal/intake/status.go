package intake

import (
	"context"
	"errors"
	"time"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
)

// GetEntries implements pb.SeckillServiceServer.
func (in *Intake) GetEntries(ctx context.Context, batch *pb.GetEntriesRequest) (*pb.GetEntriesResponse, error) {
	statuses, err := bySale(ctx, in, batch.Entrants, in.poll, refused)
	return &pb.GetEntriesResponse{Statuses: statuses}, err
}

func (in *Intake) poll(ctx context.Context, saleID string, entrants []*pb.Entrant) ([]*pb.Status, error) {
	users := userIDs(entrants)
	view, records, err := in.read(ctx, saleID, users)
	if err != nil {
		return nil, err
	}
	return in.statuses(ctx, view, users, records), nil
}

func (in *Intake) read(ctx context.Context, saleID string, users []string) (*gate.View, []gate.Record, error) {
	view, records, err := in.Gate.Read(ctx, saleID, users)
	if errors.Is(err, gate.ErrLost) {
		return in.readOutsideGate(ctx, saleID, users)
	}
	return view, records, err
}

// readOutsideGate answers for a sale that Redis does not have. That is as it should be before the sale
// starts and long after it ends. In between, the sale is busy until it has been rebuilt.
func (in *Intake) readOutsideGate(ctx context.Context, saleID string, users []string) (*gate.View, []gate.Record, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	terms, err := in.Schedule.Revive(ctx, saleID)
	if err != nil {
		return nil, nil, err
	}
	view := &gate.View{Flag: &pb.Flag{SaleId: saleID}, Terms: terms, NowMs: time.Now().UnixMilli(), Drawn: true}
	records := make([]gate.Record, len(users))
	if view.NowMs < terms.StartsAtMs {
		for i := range records {
			records[i].State = pb.State_STATE_NONE
		}
		return view, records, nil
	}
	if terms.InGate(view.NowMs) {
		return nil, nil, problem.Busy("the sale is being loaded")
	}

	found, err := in.Stock.GetHoldings(ctx, &pb.GetHoldingsRequest{SaleId: saleID, UserIds: users})
	if err != nil {
		return nil, nil, err
	}
	orders := make(map[string]*pb.Holding, len(found.Holdings))
	for _, order := range found.Holdings {
		orders[order.UserId] = order
	}
	for i, user := range users {
		// Of a shopper with no order, only the line can still know.
		records[i].State = pb.State_STATE_WAITING
		if order := orders[user]; order != nil {
			records[i] = gate.Record{State: order.State, EntryID: pb.EntryID(order.OrderId), ExpiresMs: order.ExpiresAtMs}
		}
	}
	return view, records, nil
}

func (in *Intake) statuses(ctx context.Context, view *gate.View, users []string, records []gate.Record) []*pb.Status {
	block := make([]pb.Status, len(records))
	statuses := make([]*pb.Status, len(records))
	var waiters []waiter
	for i, record := range records {
		status := &block[i]
		status.Refusal, status.State, status.ExpiresAtMs = record.Refusal, record.State, record.ExpiresMs
		if record.State.OfOrder() {
			status.OrderId = pb.OrderID(record.EntryID)
		}
		if record.State == pb.State_STATE_WAITING {
			waiters = append(waiters, waiter{&pb.Entry{Id: record.EntryID, UserId: users[i]}, status})
		}
		statuses[i] = status
	}
	if err := in.place(ctx, view, waiters); err != nil {
		refusal := in.refusal(ctx, view.Flag.SaleId, err)
		for _, w := range waiters {
			w.status.Refusal, w.status.State = refusal, pb.State_STATE_UNSPECIFIED
		}
	}
	return statuses
}

func refused(code pb.Code) *pb.Status { return &pb.Status{Refusal: code} }
