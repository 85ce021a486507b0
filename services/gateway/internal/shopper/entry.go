package shopper

import (
	"net/http"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

// maxCodeBytes is far above the length of an order code, and keeps a batch of entries small.
const maxCodeBytes = 512

// How long a client that does not use ?wait= should let pass before it polls. A line moves slowly.
const (
	queuedRetryMs  = 250
	waitingRetryMs = 3000
)

func (a *API) enter(r request, sale *catalogue.Sale) error {
	// Nearly all of a stampede ends here, so its bodies are not even decoded.
	if refusal := a.Catalogue.Refusal(sale, r.shopper.ID, catalogue.Units, r.now); refusal != pb.Code_CODE_UNSPECIFIED {
		return httpio.Refusal(refusal)
	}
	var body api.EntryRequest
	if err := httpio.ReadJSON(r.Request, maxBodyBytes, &body); err != nil {
		return err
	}
	if body.Code == "" {
		return problem.Invalid("code is required: ask for one at /v1/sales/{id}/code")
	}
	if len(body.Code) > maxCodeBytes {
		return httpio.Refusal(pb.Code_CODE_BAD_CODE)
	}
	quantity, err := quantityOf(body.Quantity, sale)
	if err != nil {
		return err
	}
	status, err := a.submit(r, sale, &pb.EntryRequest{Code: body.Code, Quantity: quantity})
	if err != nil {
		return err
	}
	writeSubmitted(r.w, status)
	return nil
}

// quantityOf leaves the sale's own limit to the seckill service, whose terms are never stale.
func quantityOf(asked *int32, sale *catalogue.Sale) (int32, error) {
	if asked == nil {
		return 1, nil
	}
	if *asked < 1 || *asked > pb.MaxLimit {
		return 0, errQuantity(sale)
	}
	return *asked, nil
}

func errQuantity(sale *catalogue.Sale) error {
	return problem.Invalid("quantity must be from 1 to this sale's limit of %d", sale.Listing().Limit)
}

func (a *API) submit(r request, sale *catalogue.Sale, entry *pb.EntryRequest) (*pb.Status, error) {
	entry.SaleId, entry.UserId = sale.ID, r.shopper.ID
	status, err := a.shown.reconcile(r.Context(), func() (*pb.Status, error) { return a.batches.entries.Do(r.Context(), entry) })
	if status.GetRefusal() == pb.Code_CODE_INVALID_REQUEST {
		return nil, errQuantity(sale)
	}
	if state := status.GetState(); state == pb.State_STATE_EXPIRED || state == pb.State_STATE_CANCELLED {
		return nil, problem.Busy("the units of your last order are not back on sale yet; try again")
	}
	return unlessRefused(status, err)
}

func (a *API) getEntry(r request, sale *catalogue.Sale) error {
	status, err := a.poll(r, sale)
	if err != nil {
		return err
	}
	writeEntry(r.w, http.StatusOK, status)
	return nil
}

// poll always asks the seckill service. A flag can tell that a sale is sold out, but not to whom.
func (a *API) poll(r request, sale *catalogue.Sale) (*pb.Status, error) {
	entrant := &pb.Entrant{SaleId: sale.ID, UserId: r.shopper.ID}
	return unlessRefused(a.shown.reconcile(r.Context(), func() (*pb.Status, error) { return a.batches.polls.Do(r.Context(), entrant) }))
}

func unlessRefused(status *pb.Status, err error) (*pb.Status, error) {
	if err == nil && status.GetRefusal() != pb.Code_CODE_UNSPECIFIED {
		return nil, httpio.Refusal(status.Refusal)
	}
	return status, err
}

func writeSubmitted(w http.ResponseWriter, status *pb.Status) {
	if status.State == pb.State_STATE_QUEUED {
		writeEntry(w, http.StatusAccepted, status)
	} else {
		writeEntry(w, http.StatusOK, status)
	}
}

func writeEntry(w http.ResponseWriter, httpStatus int, status *pb.Status) {
	entry := api.NewEntry(status)
	switch status.State {
	case pb.State_STATE_QUEUED:
		entry.RetryAfterMS = queuedRetryMs
	case pb.State_STATE_WAITING:
		entry.RetryAfterMS = waitingRetryMs
	}
	httpio.WriteEncoded(w, httpStatus, entry.AppendJSON(make([]byte, 0, 128)))
}
