package shopper

import (
	"math"
	"net/http"
	"strconv"
	"time"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/catalogue"
	"example.com/flashsale/services/gateway/internal/httpio"
)

const (
	// MaxWait is the longest that an answer is held. A longer ?wait= is cut to it.
	MaxWait = 30 * time.Second
	// rereadInterval catches what no push tells of: a lost last push, or an entry whose message was lost.
	rereadInterval = 5 * time.Second
	// retryInterval takes its place after a read that failed, which may have used up the push.
	retryInterval = 500 * time.Millisecond
)

func (a *API) awaitEntry(r request, sale *catalogue.Sale) error {
	patience, err := patienceOf(r.Request)
	if err != nil {
		return err
	}
	// Watching begins before the first read, so that no change can fall between the two.
	bell, leave := sale.Watch(r.shopper.ID)
	defer leave()
	status, err := a.poll(r, sale)
	if err != nil {
		return err
	}
	if status.State == pb.State_STATE_QUEUED {
		status = a.awaitChange(r, sale, bell, status, patience)
	}
	writeEntry(r.w, http.StatusOK, status)
	return nil
}

func patienceOf(r *http.Request) (time.Duration, error) {
	query, err := httpio.Query(r)
	if err != nil || !query.Has("wait") {
		return 0, err
	}
	seconds, err := strconv.ParseFloat(query.Get("wait"), 64)
	if err != nil || seconds < 0 || math.IsNaN(seconds) {
		return 0, problem.Invalid("wait must be a number of seconds from 0 to %g", MaxWait.Seconds())
	}
	return time.Duration(min(seconds, MaxWait.Seconds()) * float64(time.Second)), nil
}

// awaitChange gives the shopper's status once it differs from the one known. When patience runs out or the
// node stops, it gives the known one, and the client asks again.
func (a *API) awaitChange(r request, sale *catalogue.Sale, bell loop.Bell, known *pb.Status, patience time.Duration) *pb.Status {
	deadline, pause := r.now.Add(patience), rereadInterval
	for bell != nil && time.Now().Before(deadline) {
		select {
		case <-bell:
		case <-time.After(min(pause, time.Until(deadline))):
		case <-a.Draining:
			return known
		case <-r.Context().Done():
			return known
		}
		status, err := a.poll(r, sale)
		switch {
		case err != nil:
			pause = retryInterval
		case status.State != known.State:
			return status
		default:
			pause = rereadInterval
		}
	}
	return known
}
