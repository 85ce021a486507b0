package limit_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"example.com/flashsale/services/gateway/internal/limit"
)

func allowed(limiter *limit.Limiter, key string, at time.Time) (n int) {
	for range 1000 {
		if limiter.Allow(key, at) {
			n++
		}
	}
	return n
}

func TestBurstThenSteadyRate(t *testing.T) {
	for _, c := range []struct {
		rate            float64
		burst, inTwoSec int
	}{{10, 20, 20}, {0.5, 10, 1}, {100, 200, 200}, {0, 1000, 1000}} {
		limiter := limit.New(c.rate)
		now := time.Now()
		if got := allowed(limiter, "ann", now); got != c.burst {
			t.Errorf("at %g a second the burst is %d, want %d", c.rate, got, c.burst)
		}
		if got := allowed(limiter, "Ann", now); got != c.burst {
			t.Errorf("at %g a second another shopper gets %d, want %d", c.rate, got, c.burst)
		}
		if got := allowed(limiter, "ann", now.Add(2*time.Second)); got != c.inTwoSec {
			t.Errorf("at %g a second, two seconds give %d more, want %d", c.rate, got, c.inTwoSec)
		}
	}
}

func TestCrowdLargerThanTheTableIsServedAndFreesNoHammerer(t *testing.T) {
	limiter := limit.New(10)
	now := time.Now()
	allowed(limiter, "hammerer", now)
	for i := range 500_000 {
		if !limiter.Allow(strconv.Itoa(i), now) {
			t.Fatalf("shopper %d is refused their first request", i)
		}
	}
	if limiter.Allow("hammerer", now) {
		t.Error("the crowd made the limiter forget who was over the limit")
	}
}

func TestForwardedForCountsOnlyFromTrustedProxies(t *testing.T) {
	var proxies limit.Proxies
	if err := proxies.Set("10.0.0.0/8, 192.0.2.1"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"198.51.100.7:1", []string{"203.0.113.9"}, "198.51.100.7"},
		{"10.1.1.1:1", nil, "10.1.1.1"},
		{"10.1.1.1:1", []string{"203.0.113.1, 203.0.113.9"}, "203.0.113.9"},
		{"10.1.1.1:1", []string{"203.0.113.1", "203.0.113.9:4711, 192.0.2.1"}, "203.0.113.9"},
		{"[::ffff:10.1.1.1]:1", []string{"203.0.113.9"}, "203.0.113.9"},
		{"10.1.1.1:1", []string{"203.0.113.1, unknown"}, "10.1.1.1"},
		{"10.1.1.1:1", []string{"2001:db8:1:2:3:4:5:6"}, "2001:db8:1:2::"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := proxies.Client(request); got != c.want {
			t.Errorf("%s forwarding for %q is %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
	if proxies.Set("proxy.example") == nil {
		t.Error("a host name was taken for a proxy's address")
	}
}
