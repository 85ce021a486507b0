package shopper

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

	pb "example.com/flashsale/proto/flashsale/v1"
)

type metrics struct {
	// answers is indexed by code, so that counting one costs no lookup of labels.
	answers []prometheus.Counter
	latency *prometheus.HistogramVec

	unrecordedPayments prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	answers := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "flashsale_http_answers_total",
		Help: "Answers of the shopper API, by the code of the problem, or ok.",
	}, []string{"code"})
	m := metrics{latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "flashsale_http_request_duration_seconds",
		Help:    "Time to answer a request of the shopper API.",
		Buckets: []float64{0.0005, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 30},
	}, []string{"route"})}
	m.unrecordedPayments = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "flashsale_unrecorded_payments_total",
		Help: "Payment notices that were rightly signed but refused, such as for an unknown order. The log names each.",
	})
	registry.MustRegister(answers, m.latency, m.unrecordedPayments)
	for code := range pb.Code(len(pb.Code_name)) {
		m.answers = append(m.answers, answers.WithLabelValues(cmp.Or(pb.Codes.Name(code), "ok")))
	}
	return m
}

func (m metrics) count(code pb.Code) {
	if code < 0 || int(code) >= len(m.answers) {
		code = pb.Code_CODE_INTERNAL
	}
	m.answers[code].Inc()
}
