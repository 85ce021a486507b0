// Package webhook posts the feed's events to the shop's receivers, signed per Standard Webhooks.
//
// Each receiver has its own place in the feed, and is served by the one node that holds its lease. An
// event that fails is set aside and tried again on its own schedule, so the events behind it flow on.
package webhook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/flashsale/pkg/loop"
	"example.com/flashsale/services/order/internal/feed"
	"example.com/flashsale/services/order/internal/record"
)

// Deps is what webhooks need.
type Deps struct {
	Store   *record.Store
	Feed    *feed.Feed
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Webhooks is one node's part in serving the receivers, of which there may be none.
type Webhooks struct {
	store     *record.Store
	receivers []*receiver
	lag       *prometheus.GaugeVec
}

// New registers the receivers. One that is new starts at the feed's end: a warehouse that is added today
// must not ship last week's orders.
func New(ctx context.Context, urls []*url.URL, keys Keys, deps Deps) (*Webhooks, error) {
	metrics := promauto.With(deps.Metrics)
	w := &Webhooks{store: deps.Store, lag: metrics.NewGaugeVec(prometheus.GaugeOpts{
		Name: "flashsale_webhook_lag_seconds",
		Help: "Age of the oldest event that a receiver has not accepted. Receivers are numbered as configured, from 1.",
	}, []string{"receiver"})}
	attempts := metrics.NewCounterVec(prometheus.CounterOpts{
		Name: "flashsale_webhook_attempts_total",
		Help: "Webhook requests by outcome: accepted, refused or unavailable; and events abandoned at the end of their retention.",
	}, []string{"receiver", "outcome"})

	for i, target := range urls {
		bounds, err := deps.Feed.Bounds(ctx)
		if err != nil {
			return nil, err
		}
		digest, label := sha256.Sum256([]byte(target.String())), strconv.Itoa(i+1)
		r := &receiver{
			id: hex.EncodeToString(digest[:]), label: label, store: deps.Store, feed: deps.Feed, bell: loop.NewBell(),
			sender: newSender(target, keys, attempts.MustCurryWith(prometheus.Labels{"receiver": label})),
			log:    deps.Log.With("receiver", label, "host", target.Host),
		}
		err = deps.Store.Transact(ctx, func(tx *gorm.DB) error {
			return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&receiverRow{ID: r.id, Sent: bounds.Head}).Error
		})
		if err != nil {
			return nil, fmt.Errorf("register webhook receiver %s: %w", label, err)
		}
		w.receivers = append(w.receivers, r)
	}
	return w, nil
}

// Run serves the receivers until ctx ends.
func (w *Webhooks) Run(ctx context.Context) {
	var serving sync.WaitGroup
	for _, r := range w.receivers {
		serving.Go(func() { r.run(ctx) })
	}
	serving.Wait()
}

// Wake says that the feed has grown.
func (w *Webhooks) Wake() {
	for _, r := range w.receivers {
		r.bell.Ring()
	}
}

// Sent gives the last event that has been posted to every receiver.
func (w *Webhooks) Sent(ctx context.Context) (int64, error) {
	last := int64(math.MaxInt64)
	for _, r := range w.receivers {
		sent, err := r.sent(ctx)
		if err != nil {
			return 0, err
		}
		last = min(last, sent)
	}
	return last, nil
}

// Measure updates the lag of each receiver, whichever node serves it.
func (w *Webhooks) Measure(ctx context.Context) error {
	for _, r := range w.receivers {
		oldest, err := r.oldestWaiting(ctx)
		if err != nil {
			return err
		}
		w.lag.WithLabelValues(r.label).Set(w.store.Age(oldest).Seconds())
	}
	return nil
}
