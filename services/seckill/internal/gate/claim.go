package gate

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Bid is an entry, with the moment that decides whether it came in time.
type Bid struct {
	*pb.Entry
	AtMs int64
	// Total is the sale's count of admissions up to this one.
	Total int64
}

// Claims is what became of some bids. The rest have lost, or were repeats.
type Claims struct {
	// Wins are all of the sale's provisional orders, those of earlier calls too.
	Wins []*pb.Win
	// ToLine are the ids of the entries that should join the line.
	ToLine map[string]bool
	// Holders are the shoppers from the line who have an order already.
	Holders []string
}

// Turn says whose bids they are.
type Turn string

const (
	// Newcomers claim nothing while the view's LineFirst holds.
	Newcomers Turn = "newcomers"
	// AfterLine is newcomers, when the line has just been served.
	AfterLine Turn = "after_line"
	// Line is those who have waited.
	Line Turn = "line"
)

// Claim pops units for up to pb.MaxBatch bids, in order.
func (g *Gate) Claim(ctx context.Context, saleID string, turn Turn, bids []Bid) (*View, Claims, error) {
	args := append(make([]any, 0, 3+7*len(bids)), string(turn), nil, nil)
	fingerprints := make([]byte, 0, fingerprintBytes*len(bids))
	var total, wanted int64
	for i := range bids {
		bid := &bids[i]
		fingerprints = appendFingerprint(fingerprints, bid.UserId)
		args = append(args, &bid.UserId, &bid.Id, &bid.Price, &bid.Quantity, &bid.AtMs, bid.JoinLine, fingerprints[i*fingerprintBytes:])
		total, wanted = max(total, bid.Total), wanted+int64(bid.Quantity)
	}
	args[1], args[2] = total, wanted

	view, list, err := g.run(ctx, &g.claim, saleID, args)
	if err != nil {
		return nil, Claims{}, err
	}
	if !view.Workable {
		return nil, Claims{}, ErrLost
	}
	claims := Claims{Wins: make([]*pb.Win, 0, len(list)/2), ToLine: map[string]bool{}}
	for i := 0; i+1 < len(list); i += 2 {
		userID, answer := list[i], list[i+1]
		switch entryID, toLine := strings.CutPrefix(answer, "line "); {
		case toLine:
			claims.ToLine[entryID] = true
		case answer == "holder":
			claims.Holders = append(claims.Holders, userID)
		default:
			win, err := parseClaim(userID, answer)
			if err != nil {
				return nil, Claims{}, err
			}
			claims.Wins = append(claims.Wins, win)
		}
	}
	return view, claims, nil
}

func parseClaim(userID, claim string) (*pb.Win, error) {
	fields := strings.Fields(claim)
	if len(fields) < 4 {
		return nil, fmt.Errorf("claim %q is cut short", claim)
	}
	numbers := make([]int64, len(fields)-2)
	for i, field := range fields[2:] {
		var err error
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return nil, fmt.Errorf("read claim %q: %w", claim, err)
		}
	}
	return &pb.Win{OrderId: pb.OrderID(fields[0]), UserId: userID, FromLine: fields[1] == "1", Price: numbers[0], Units: numbers[1:]}, nil
}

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
	args := append(make([]any, 0, 2+7*len(settlements)), generation, nil)
	fingerprints := make([]byte, 0, fingerprintBytes*len(settlements))
	for _, s := range settlements {
		userID, claim, outcome, record, restocked, retired := s.Win.GetUserId(), pb.EntryID(s.Win.GetOrderId()), "", "", "", 0
		if s.Outcome != pb.State_STATE_UNSPECIFIED {
			outcome = letter(s.Outcome)
		}
		if order := s.Holding; order != nil {
			userID, record = order.UserId, orderRecord(order)
			if order.Restocked {
				restocked = joinUnits(order.Units)
			} else if !order.State.Live() {
				retired = len(order.Units)
			}
		}
		args = append(args, userID, claim, outcome, joinUnits(s.FreeUnits), record, restocked, retired)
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
