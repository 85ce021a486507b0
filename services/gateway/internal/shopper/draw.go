package shopper

import (
	"context"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/maypok86/otter/v2"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	// A draw that is done never changes, while a crowd asks after one that is due.
	doneDrawSeconds = 3600
	dueDrawKeep     = 500 * time.Millisecond
	maxCachedDraws  = 10_000
)

// draws caches each sale's result, which is nil until its draw is done.
type draws = *otter.Cache[string, *pb.GetDrawResponse]

func newDraws() draws {
	return otter.Must(&otter.Options[string, *pb.GetDrawResponse]{
		MaximumSize: maxCachedDraws,
		ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[string, *pb.GetDrawResponse]) time.Duration {
			if entry.Value == nil {
				return dueDrawKeep
			}
			return doneDrawSeconds * time.Second
		}),
	})
}

func (a *API) drawResult(r request, listing *pb.Sale) (*pb.GetDrawResponse, error) {
	if listing.DrawAtMs == 0 {
		return nil, errNoDraw()
	}
	if r.now.UnixMilli() < listing.DrawAtMs {
		return nil, nil
	}
	return a.draws.Get(r.Context(), listing.Id, otter.LoaderFunc[string, *pb.GetDrawResponse](a.loadDraw))
}

func (a *API) loadDraw(ctx context.Context, saleID string) (*pb.GetDrawResponse, error) {
	// Others may be waiting for this load, so it outlives the request that began it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
	defer cancel()
	result, err := a.Line.GetDraw(ctx, &pb.GetDrawRequest{SaleId: saleID})
	if problem.Is(err, pb.Code_CODE_NOT_FOUND) {
		return nil, nil
	}
	return result, err
}

func errNoDraw() error { return problem.New(pb.Code_CODE_NOT_FOUND, "this sale has no draw") }

func (a *API) getDraw(r request, sale *catalogue.Sale) error {
	listing := sale.Listing()
	result, err := a.drawResult(r, listing)
	if err != nil {
		return err
	}
	maxAge := catalogue.MaxAgeSeconds
	if result != nil {
		maxAge = doneDrawSeconds
	}
	answer := httpio.NewPublic(httpio.Encode(api.NewDraw(listing, result)), maxAge)
	answer.Write(r.w, r.Request)
	return nil
}

func (a *API) listTickets(r request, sale *catalogue.Sale) error {
	_, page, err := r.page()
	if err != nil {
		return err
	}
	result, err := a.drawResult(r, sale.Listing())
	if err != nil {
		return err
	}
	if result == nil {
		return problem.New(pb.Code_CODE_NOT_FOUND, "the tickets are listed once the draw is done")
	}
	reply, err := callAlone(r, a.publicCalls, a.Line.ListTickets, &pb.ListTicketsRequest{SaleId: sale.ID, Page: page})
	if err != nil {
		return err
	}
	answer := httpio.NewPublic(httpio.Encode(api.NewList(reply.Tickets, reply.NextCursor, api.NewTicket)), doneDrawSeconds)
	answer.Write(r.w, r.Request)
	return nil
}

func (a *API) getOwnTicket(r request, sale *catalogue.Sale) error {
	if sale.Listing().DrawAtMs == 0 {
		return errNoDraw()
	}
	reply, err := callAlone(r, a.personalCalls, a.Line.GetPlaces, &pb.GetPlacesRequest{SaleId: sale.ID, UserIds: []string{r.shopper.ID}})
	if err != nil {
		return err
	}
	ticket := reply.Places[0].Ticket
	if len(ticket) == 0 {
		return problem.New(pb.Code_CODE_NOT_FOUND, "this shopper has no ticket in the draw")
	}
	httpio.WriteJSON(r.w, http.StatusOK, api.OwnTicket{Ticket: hex.EncodeToString(ticket)})
	return nil
}
