package shopper

import (
	"net/http"
	"time"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// joinPatience is how long a join waits for its place in the line before it answers queued.
const joinPatience = 10 * time.Second

// joinWaitlist is an ordinary entry that would rather wait than be sold out.
func (a *API) joinWaitlist(r request, sale *catalogue.Sale) error {
	var body api.WaitlistRequest
	if err := httpio.ReadJSON(r.Request, maxBodyBytes, &body); err != nil {
		return err
	}
	quantity, err := quantityOf(body.Quantity, sale)
	if err != nil {
		return err
	}
	code, err := a.obtainCode(r, sale, api.CodeRequest{Price: body.Price, Challenge: body.Challenge})
	if err != nil {
		return err
	}

	bell, leave := sale.Watch(r.shopper.ID)
	defer leave()
	status, err := a.submit(r, sale, &pb.EntryRequest{Code: code.Code, Quantity: quantity, JoinLine: true})
	if err != nil {
		return err
	}
	if status.State == pb.State_STATE_QUEUED {
		status = a.awaitChange(r, sale, bell, status, joinPatience)
	}
	writeSubmitted(r.w, status)
	return nil
}

func (a *API) leaveWaitlist(r request, sale *catalogue.Sale) error {
	reply, err := callAlone(r, a.personalCalls, a.Seckill.Withdraw, &pb.WithdrawRequest{Entrant: &pb.Entrant{SaleId: sale.ID, UserId: r.shopper.ID}})
	status, err := unlessRefused(reply.GetStatus(), err)
	if err != nil {
		return err
	}
	writeEntry(r.w, http.StatusOK, status)
	return nil
}
