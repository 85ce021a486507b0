package intake

import (
	"cmp"
	"context"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// IssueCodes implements pb.SeckillServiceServer.
func (in *Intake) IssueCodes(ctx context.Context, batch *pb.IssueCodesRequest) (*pb.IssueCodesResponse, error) {
	results, err := bySale(ctx, in, batch.Requests, in.issue, func(code pb.Code) *pb.CodeResult { return &pb.CodeResult{Refusal: code} })
	return &pb.IssueCodesResponse{Results: results}, err
}

func (in *Intake) issue(ctx context.Context, saleID string, requests []*pb.CodeRequest) ([]*pb.CodeResult, error) {
	view, records, err := in.read(ctx, saleID, userIDs(requests))
	if err != nil {
		return nil, err
	}
	closed := view.Terms.Refusal(view.NowMs)
	expiresMs := time.Now().Add(in.CodeTTL).UnixMilli()

	results := make([]*pb.CodeResult, len(requests))
	for i, request := range requests {
		refusal, price := cmp.Or(closed, request.Refusal), request.Price
		if refusal == pb.Code_CODE_UNSPECIFIED && price != view.Terms.Price {
			refusal = pb.Code_CODE_PRICE_CHANGED
		}
		if refusal != pb.Code_CODE_UNSPECIFIED {
			if mayEnter(records[i].State) {
				results[i] = &pb.CodeResult{Refusal: refusal}
				continue
			}
			// No sale has this price, so the code finds the shopper's order but can win no other.
			price = 0
		}
		results[i] = &pb.CodeResult{Code: in.Codes.Issue(request.UserId, saleID, price, expiresMs), ExpiresAtMs: expiresMs}
	}
	return results, nil
}

// mayEnter reports whether a shopper in that state has no entry or order that stands in the way of a new one.
func mayEnter(state pb.State) bool {
	switch state {
	case pb.State_STATE_NONE, pb.State_STATE_SOLD_OUT, pb.State_STATE_CLOSED, pb.State_STATE_EXPIRED, pb.State_STATE_CANCELLED:
		return true
	default:
		return false
	}
}
