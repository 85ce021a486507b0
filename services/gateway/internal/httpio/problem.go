package httpio

import (
	"context"
	"log/slog"
	"net/http"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// stockRefusal is how a code is answered when there is no more to say. Crowds get these, so they are
// encoded once.
type stockRefusal struct {
	status int
	err    *problem.Error
	body   []byte
}

var (
	problemType   = []string{api.ProblemType}
	retryAfter    = []string{"1"}
	bearer        = []string{"Bearer"}
	stockRefusals = newStockRefusals()
)

func newStockRefusals() []stockRefusal {
	refusals := make([]stockRefusal, len(pb.Code_name))
	add := func(code pb.Code, detail string) {
		err := problem.New(code, "%s", detail)
		body := api.NewProblem(err.Problem)
		refusals[code] = stockRefusal{body.Status, err, Encode(body)}
	}
	add(pb.Code_CODE_INVALID_REQUEST, "the request is not valid")
	add(pb.Code_CODE_UNAUTHENTICATED, "send a valid token as Authorization: Bearer")
	add(pb.Code_CODE_BAD_CODE, "the order code has expired or is not for this shopper and sale; ask for a new one")
	add(pb.Code_CODE_NOT_ELIGIBLE, "this shopper may not enter this sale")
	add(pb.Code_CODE_NOT_FOUND, "there is no such thing")
	add(pb.Code_CODE_NOT_STARTED, "the sale has not started")
	add(pb.Code_CODE_ENDED, "the sale has ended")
	add(pb.Code_CODE_PAUSED, "the sale is paused")
	add(pb.Code_CODE_SOLD_OUT, "the sale is sold out")
	add(pb.Code_CODE_PRICE_CHANGED, "the price has changed; show the new one and ask again")
	add(pb.Code_CODE_ADDRESS_REQUIRED, "this sale needs a default address")
	add(pb.Code_CODE_LIMIT_REACHED, "this shopper has won in this sale as often as one may")
	add(pb.Code_CODE_CONFLICT, "the request does not fit the present state")
	add(pb.Code_CODE_TOO_LARGE, "the request is too large")
	add(pb.Code_CODE_RATE_LIMITED, "too many requests; slow down")
	add(pb.Code_CODE_BUSY, "the system cannot answer just now; try again")
	add(pb.Code_CODE_INTERNAL, "the request hit a fault in the service")
	add(pb.Code_CODE_INVALID_FILE, "the file has mistakes, and nothing was imported")
	return refusals
}

func stock(code pb.Code) *stockRefusal {
	if code <= 0 || int(code) >= len(stockRefusals) {
		code = pb.Code_CODE_INTERNAL
	}
	return &stockRefusals[code]
}

// Status is the HTTP status of a code.
func Status(code pb.Code) int { return stock(code).status }

// Refusal is the error for a code with its usual detail. Neither it nor writing it allocates.
func Refusal(code pb.Code) error { return stock(code).err }

// WriteError answers with the error's problem and gives its code. It logs the errors that nobody has
// logged yet: those of a call that got no answer.
func WriteError(ctx context.Context, log *slog.Logger, w http.ResponseWriter, err error) pb.Code {
	refusal, deliberate := problem.From(err)
	if !deliberate && ctx.Err() == nil {
		log.WarnContext(ctx, "a request failed", "error", err)
	}
	WriteProblem(w, refusal)
	return refusal.Code
}

// WriteProblem answers with a problem. One without a detail gets its code's usual one.
func WriteProblem(w http.ResponseWriter, refusal *pb.Problem) {
	usual := stock(refusal.Code)
	body := usual.body
	if refusal != usual.err.Problem && refusal.Detail != "" {
		body = Encode(api.NewProblem(refusal))
	}
	sendProblem(w, usual.status, body)
}

func sendProblem(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"], header["Cache-Control"] = problemType, noStore
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header["Retry-After"] = retryAfter
	case http.StatusUnauthorized:
		header["Www-Authenticate"] = bearer
	}
	send(w, status, body)
}
