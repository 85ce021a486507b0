package gate

import (
	"context"
	"fmt"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Settlement is SQL's word on one shopper.
type Settlement struct {
	// Win is the claim to close, if any, and FreeUnits are those of its units that go back.
	Win       *pb.Win
	FreeUnits []int64
	// Outcome is what the claim's entry becomes if it has no order. Unspecified leaves it to claim again.
	Outcome pb.State
	// Holding is the shopper's order, if there is one.
	Holding *pb.Holding
}

// Settle applies up to pb.MaxBatch settlements. Their claims must be of the given generation, which is
// 0 when there are none. It reports false if the sale has been rebuilt since, and changes nothing then.
func (g *Gate) Settle(ctx context.Context, saleID string, generation int64, settlements []Settlement) (*View, bool, error) {
	args := append(make([]any, 0, 2+3*len(settlements)), generation, nil)
	fingerprints := make([]byte, 0, fingerprintBytes*len(settlements))
	for _, s := range settlements {
		userID, record := s.Win.GetUserId(), ""
		if s.Holding != nil {
			userID, record = s.Holding.UserId, orderRecord(s.Holding)
		}
		args = append(args, userID, record, s.details())
		fingerprints = appendFingerprint(fingerprints, userID)
	}
	args[1] = fingerprints

	view, list, err := g.run(ctx, &g.settle, saleID, args)
	if err != nil {
		return nil, false, err
	}
	if !view.Workable {
		return nil, false, ErrLost
	}
	return view, len(list) > 0, nil
}

// details is empty for nearly every settlement: a live order, which closes the claim that it came from.
func (s Settlement) details() string {
	order := s.Holding
	if order.GetState().Live() && (s.Win == nil || s.Win.OrderId == order.OrderId && len(s.FreeUnits) == 0) {
		return ""
	}
	outcome, restocked, retired := "", "", 0
	if s.Outcome != pb.State_STATE_UNSPECIFIED {
		outcome = letter(s.Outcome)
	}
	if order.GetRestocked() {
		restocked = joinUnits(order.Units)
	} else if !order.GetState().Live() {
		retired = len(order.GetUnits())
	}
	return fmt.Sprintf("%s,%s,%s,%s,%d", pb.EntryID(s.Win.GetOrderId()), outcome, joinUnits(s.FreeUnits), restocked, retired)
}
