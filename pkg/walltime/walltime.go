// Package walltime turns the times that people type into instants.
//
// A reading of the wall clock names no instant when the clocks skip it, and two
// when they repeat it. time.Date silently picks one; this package refuses.
package walltime

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the shop's zone must resolve in an image that has no zone files
)

// The years that every store and every JSON client can hold.
const (
	firstYear = 1970
	lastYear  = 9998
)

const wallLayout = "2006-01-02T15:04:05"

// Parse reads an RFC 3339 time, or the same without an offset as a time in
// zone. A space may stand for the T, and the seconds may be left out. The
// result is in UTC.
func Parse(text string, zone *time.Location) (time.Time, error) {
	iso := strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, layout := range [...]string{wallLayout, "2006-01-02T15:04"} {
		if instant, err := time.Parse(layout+"Z07:00", iso); err == nil {
			return inRange(instant)
		}
		if wall, err := time.Parse(layout, iso); err == nil {
			return Resolve(wall, zone)
		}
	}
	if _, err := time.Parse(time.DateOnly, iso); err == nil {
		return time.Time{}, fmt.Errorf("%q is a date with no time; add one, such as %sT10:00", text, iso)
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time such as 2031-03-14T10:00:00+08:00, or 2031-03-14T10:00 in %s", text, zone)
}

// Resolve returns, in UTC, the one instant at which the clocks of zone show the
// date and time of wall. wall's own location is ignored.
func Resolve(wall time.Time, zone *time.Location) (time.Time, error) {
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	wall = time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), time.UTC)

	// No offset reaches a day, so the offsets in force a day before and after include any that applies.
	var instants []time.Time
	for _, shift := range [...]time.Duration{-24 * time.Hour, 0, 24 * time.Hour} {
		_, offset := wall.Add(shift).In(zone).Zone()
		instant := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := instant.Zone(); actual == offset && !slices.ContainsFunc(instants, instant.Equal) {
			instants = append(instants, instant)
		}
	}

	switch len(instants) {
	case 1:
		return inRange(instants[0])
	case 0:
		return time.Time{}, fmt.Errorf("there is no such time as %s in %s, where the clocks skip it; choose another time or give an offset",
			wall.Format(wallLayout), zone)
	default:
		return time.Time{}, fmt.Errorf("%s is ambiguous in %s, where the clocks show it twice; give an offset: %s or %s",
			wall.Format(wallLayout), zone, instants[0].Format(time.RFC3339), instants[1].Format(time.RFC3339))
	}
}

func inRange(instant time.Time) (time.Time, error) {
	instant = instant.UTC()
	if year := instant.Year(); year < firstYear || year > lastYear {
		return time.Time{}, fmt.Errorf("the year %d is not between %d and %d", year, firstYear, lastYear)
	}
	return instant, nil
}
