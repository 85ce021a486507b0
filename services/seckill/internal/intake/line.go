package intake

import (
	"context"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/seckill/internal/gate"
)

// waiter is a shopper whom Redis has in the line, and the status that their place goes into.
type waiter struct {
	*pb.Entry
	status *pb.Status
}

// Withdraw implements pb.SeckillServiceServer.
func (in *Intake) Withdraw(ctx context.Context, request *pb.WithdrawRequest) (*pb.WithdrawResponse, error) {
	entrant := request.GetEntrant()
	if _, err := in.Line.LeaveLine(ctx, &pb.LeaveLineRequest{SaleId: entrant.GetSaleId(), UserId: entrant.GetUserId()}); err != nil {
		return nil, err
	}
	// Reading the status brings Redis up to date.
	statuses, err := in.poll(ctx, entrant.GetSaleId(), []*pb.Entrant{entrant})
	if err != nil {
		return nil, err
	}
	return &pb.WithdrawResponse{Status: statuses[0]}, nil
}

// place asks SQL where waiters stand, and tells Redis of those who turn out to wait no more.
func (in *Intake) place(ctx context.Context, view *gate.View, waiters []waiter) error {
	if len(waiters) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	saleID := view.Flag.SaleId
	found, err := in.Line.GetPlaces(ctx, &pb.GetPlacesRequest{SaleId: saleID, UserIds: userIDs(waiters)})
	if err != nil {
		return err
	}
	// A draw gives out its units even if it runs late, after the end.
	over := view.NowMs >= view.Terms.EndsAtMs && (!view.DrawPending() || view.Terms.DrawAtMs >= view.Terms.EndsAtMs)
	gone := map[pb.State][]*pb.Entry{}
	for i, place := range found.Places {
		status := waiters[i].status
		status.State, status.Position, status.Ticket = place.State, place.Position, place.Ticket
		switch {
		case place.State == pb.State_STATE_WAITING && over:
			status.State, status.Position = pb.State_STATE_SOLD_OUT, 0
		case mayEnter(place.State) && view.Flag.Loaded:
			gone[place.State] = append(gone[place.State], waiters[i].Entry)
		}
	}
	for state, entries := range gone {
		if _, err := in.Gate.Place(ctx, saleID, state, entries); err != nil {
			return err
		}
	}
	return nil
}
