package walltime_test

import (
	"strings"
	"testing"
	"time"

	"example.com/flashsale/pkg/walltime"
)

func zone(tb testing.TB, name string) *time.Location {
	tb.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		tb.Fatal(err)
	}
	return location
}

func TestParseFindsTheInstant(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"2031-03-14T10:00:00":       "2031-03-14T09:00:00Z",
		"2031-07-14 10:00":          "2031-07-14T08:00:00Z",
		"2031-03-14t10:00:00.25z":   "2031-03-14T10:00:00.25Z",
		"2031-03-14T10:00+08:00":    "2031-03-14T02:00:00Z",
		"2031-03-30T01:59:59":       "2031-03-30T00:59:59Z",
		"2031-03-30T03:00":          "2031-03-30T01:00:00Z",
		"2031-03-30T02:30:00+01:00": "2031-03-30T01:30:00Z",
		"2031-10-26T02:30:00+02:00": "2031-10-26T00:30:00Z",
		"2031-10-26T03:00":          "2031-10-26T02:00:00Z",
	} {
		got, err := walltime.Parse(text, zone(t, "Europe/Berlin"))
		if err != nil || got.Format(time.RFC3339Nano) != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseNamesWhyItRefuses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, zone, cause string }{
		{"2031-03-30T02:30", "Europe/Berlin", "no such time"},
		{"2031-10-26T02:30", "Europe/Berlin", "ambiguous"},
		{"2031-10-26T02:30", "Europe/Berlin", "2031-10-26T02:30:00+02:00 or 2031-10-26T02:30:00+01:00"},
		{"2031-04-06T01:45", "Australia/Lord_Howe", "ambiguous"},
		{"2011-12-30T12:00", "Pacific/Apia", "no such time"},
		{"2031-03-14", "UTC", "date with no time"},
		{"2031-02-30T10:00", "UTC", "not a time"},
		{"0031-03-14T10:00", "UTC", "year"},
		{"", "UTC", "not a time"},
	} {
		if _, err := walltime.Parse(c.text, zone(t, c.zone)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("Parse(%q) in %s fails with %v, want it to say %q", c.text, c.zone, err, c.cause)
		}
	}
}

// FuzzParse checks that an accepted time, shown back in the shop's zone, never reads as another instant.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"2031-03-14T10:00:00+08:00", "2031-03-14 10:00", "2031-03-30T02:30", "2031-10-26T02:30",
		"2031-10-26T02:30:00+01:00", "9999-12-31T23:59:59-23:00", "2031-03-14",
	} {
		f.Add(seed)
	}
	berlin := zone(f, "Europe/Berlin")
	f.Fuzz(func(t *testing.T, text string) {
		instant, err := walltime.Parse(text, berlin)
		if err != nil {
			return
		}
		shown := instant.In(berlin)
		if again, err := walltime.Parse(shown.Format(time.RFC3339Nano), berlin); err != nil || !again.Equal(instant) {
			t.Errorf("%q is %v, which reads back as %v, %v", text, instant, again, err)
		}
		again, err := walltime.Resolve(shown, berlin)
		if !again.Equal(instant) && (err == nil || !strings.Contains(err.Error(), "ambiguous")) {
			t.Errorf("the wall time of %v resolves to %v, %v", instant, again, err)
		}
	})
}
