package order

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"example.com/flashsale/services/order/internal/record"
)

// expiryPromise is how soon after its deadline an order expires.
const expiryPromise = 2 * time.Second

// gauges are read from the database, so every node reports the same. A job sets them, and a scrape costs no query.
type gauges struct {
	outboxLag, overdueHolds, refundsDue prometheus.Gauge
}

func newGauges(metrics prometheus.Registerer) gauges {
	gauge := func(name, help string) prometheus.Gauge {
		return promauto.With(metrics).NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	return gauges{
		outboxLag:    gauge("flashsale_outbox_lag_seconds", "Age of the oldest change of an order that the queue does not have yet."),
		overdueHolds: gauge("flashsale_overdue_holds", "Held and unpaid orders that are more than 2 seconds past their deadline."),
		refundsDue:   gauge("flashsale_refunds_due", "Payments that the shop owes back and has not marked as refunded."),
	}
}

func (s *Service) measure(ctx context.Context) error {
	oldest, err := s.relay.Oldest(ctx)
	if err != nil {
		return err
	}
	s.gauges.outboxLag.Set(s.store.Age(oldest).Seconds())

	overdue, err := record.CountDue(s.store.Read(ctx), s.store.Now()-expiryPromise.Milliseconds())
	if err != nil {
		return err
	}
	s.gauges.overdueHolds.Set(float64(overdue))

	owed, err := record.CountOwed(s.store.Read(ctx))
	if err != nil {
		return err
	}
	s.gauges.refundsDue.Set(float64(owed))
	return s.webhooks.Measure(ctx)
}
