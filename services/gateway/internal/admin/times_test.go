package admin

import (
	"net/url"
	"testing"
	"time"
)

func TestDateInAFilterIsThatWholeDayInTheZone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ zone, date, from, to string }{
		{"Asia/Shanghai", "2031-03-14", "2031-03-13T16:00:00Z", "2031-03-14T16:00:00Z"},
		{"Europe/Berlin", "2031-10-26", "2031-10-25T22:00:00Z", "2031-10-26T23:00:00Z"},
		// These two days have no midnight.
		{"America/Santiago", "2023-09-03", "2023-09-03T04:00:00Z", "2023-09-04T03:00:00Z"},
		{"Asia/Beirut", "2024-03-31", "2024-03-30T22:00:00Z", "2024-03-31T21:00:00Z"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		fromMs, toMs, err := (&call{query: url.Values{"from": {c.date}, "to": {c.date}}}).parseSpan("from", "to", zone)
		from, to := time.UnixMilli(fromMs).UTC().Format(time.RFC3339), time.UnixMilli(toMs).UTC().Format(time.RFC3339)
		if err != nil || from != c.from || to != c.to {
			t.Errorf("%s in %s is %s to %s (%v), want %s to %s", c.date, c.zone, from, to, err, c.from, c.to)
		}
	}
}
