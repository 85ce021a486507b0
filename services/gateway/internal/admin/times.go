package admin

import (
	"time"

	"example.com/flashsale/pkg/problem"
	"example.com/flashsale/pkg/walltime"
)

// parseTime reads a time that an admin typed, in the shop's zone unless it has an offset.
func parseTime(name, text string, zone *time.Location) (ms int64, err error) {
	if text == "" {
		return 0, problem.Invalid("%s is required", name)
	}
	at, err := walltime.Parse(text, zone)
	if err != nil {
		return 0, problem.Invalid("%s: %v", name, err)
	}
	return at.UnixMilli(), nil
}

// parseSpan reads the two ends of a filter from the query, each 0 when it is absent. A date stands for
// its whole day in the shop's zone, so the same date at both ends selects that day.
func (c *call) parseSpan(fromName, toName string, zone *time.Location) (fromMs, toMs int64, err error) {
	if fromMs, err = c.parseBound(fromName, 0, zone); err != nil {
		return 0, 0, err
	}
	toMs, err = c.parseBound(toName, 1, zone)
	return fromMs, toMs, err
}

func (c *call) parseBound(name string, daysAfter int, zone *time.Location) (ms int64, err error) {
	text := c.query.Get(name)
	if text == "" {
		return 0, nil
	}
	if date, dateErr := time.Parse(time.DateOnly, text); dateErr == nil {
		ms = startOfDay(date.AddDate(0, 0, daysAfter), zone).UnixMilli()
	} else {
		ms, err = parseTime(name, text, zone)
	}
	// To the services, 0 is no bound at all.
	return max(ms, 1), err
}

func startOfDay(date time.Time, zone *time.Location) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() { // the clocks skip midnight, and the day begins with that jump
		_, start = start.ZoneBounds()
	}
	return start
}

// localTime writes a time for people: in the shop's zone, with its offset.
func (s *server) localTime(at time.Time) string { return at.In(s.Shop.Zone).Format(time.RFC3339) }
