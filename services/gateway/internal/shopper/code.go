package shopper

import (
	"net/http"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/money"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/defence"
	"example.com/flashsale/services/gateway/internal/httpio"
)

func (a *API) issueCode(r request, sale *catalogue.Sale) error {
	var body api.CodeRequest
	if err := httpio.ReadJSON(r.Request, maxBodyBytes, &body); err != nil {
		return err
	}
	if body.Price == "" {
		return problem.Invalid("price is required: the one on the shopper's screen, such as \"19.90\"")
	}
	code, err := a.obtainCode(r, sale, body)
	if err != nil {
		return err
	}
	httpio.WriteJSON(r.w, http.StatusOK, api.OrderCode{Code: code.Code, ExpiresAt: api.Time(code.ExpiresAtMs)})
	return nil
}

// obtainCode is the one way into a sale and its line, and so the one place of the defences. An empty price is
// the sale's present one.
func (a *API) obtainCode(r request, sale *catalogue.Sale, wish api.CodeRequest) (*pb.CodeResult, error) {
	listing := sale.Listing()
	ask := &pb.CodeRequest{SaleId: sale.ID, UserId: r.shopper.ID, Price: listing.Price}
	if wish.Price != "" {
		var err error
		if ask.Price, err = money.Parse(wish.Price, money.Currency(listing.Currency)); err != nil {
			return nil, problem.Invalid("price: %v", err)
		}
	}
	if refusal := a.Catalogue.Refusal(sale, r.shopper.ID, catalogue.Admission, r.now); refusal != pb.Code_CODE_UNSPECIFIED {
		return nil, httpio.Refusal(refusal)
	}

	// Whoever is turned down here may be a holder who lost a reply, and only the seckill service knows.
	objection := a.checkDefences(r, listing, wish.Challenge)
	if objection != nil {
		refusal, _ := problem.From(objection)
		ask.Refusal = refusal.Code
	}
	result, err := a.batches.codes.Do(r.Context(), ask)
	switch {
	case err != nil:
		return nil, err
	case result.Refusal == pb.Code_CODE_UNSPECIFIED:
		return result, nil
	case result.Refusal == ask.Refusal:
		return nil, objection
	}
	return nil, httpio.Refusal(result.Refusal)
}

func (a *API) checkDefences(r request, listing *pb.Sale, challenge string) error {
	// A blocked shopper is told no more than an ineligible one, which would only prompt a new account.
	if a.Catalogue.Blocked(r.shopper.ID) || listing.Eligibility != nil && !defence.Eligible(listing.Eligibility, r.shopper.Claims()) {
		return httpio.Refusal(pb.Code_CODE_NOT_ELIGIBLE)
	}
	if listing.Challenge {
		return a.Challenge.Verify(r.Context(), challenge)
	}
	return nil
}
