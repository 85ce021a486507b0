package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// unit is how a figure is written.
type unit string

const (
	perSecond    unit = "%.0f/s"
	milliseconds unit = "%.2f ms"
	seconds      unit = "%.2f s"
)

func (u unit) format(value float64) string { return fmt.Sprintf(string(u), value) }

// comparison says what a figure is a ratio of.
type comparison string

const (
	alone       comparison = ""
	ofCeiling   comparison = "of the ceiling"
	ofSelling   comparison = "of the rate at which they were sold"
	ofServers   comparison = "times a broker confirm and a SQL commit"
	ofSmallSize comparison = "times the time for a tenth of the size"
)

// sample is one round's figure.
type sample struct {
	value, baseline float64
	p99             time.Duration
	busy            int64
	// cpuMicroseconds is each watched process's time for one request.
	cpuMicroseconds map[string]float64
}

func (s sample) ratio() float64 { return s.value / s.baseline }

type row struct {
	name    string
	unit    unit
	against comparison
	samples []sample
}

type report struct{ rows []*row }

func (r *report) add(name string, unit unit, against comparison, s sample) *row {
	i := slices.IndexFunc(r.rows, func(known *row) bool { return known.name == name })
	if i < 0 {
		i, r.rows = len(r.rows), append(r.rows, &row{name: name, unit: unit, against: against})
	}
	r.rows[i].samples = append(r.rows[i].samples, s)
	return r.rows[i]
}

// spread gives the lowest, the median and the highest of some figure of the samples.
func spread(samples []sample, figure func(sample) float64) (low, median, high float64) {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = figure(s)
	}
	slices.Sort(values)
	return values[0], (values[(len(values)-1)/2] + values[len(values)/2]) / 2, values[len(values)-1]
}

func (r *row) median(figure func(sample) float64) float64 {
	_, median, _ := spread(r.samples, figure)
	return median
}

func (r *row) formatRatios(samples []sample) string {
	if r.against == alone {
		return ""
	}
	format := func(ratio float64) string { return fmt.Sprintf("%.1f", ratio) }
	if r.unit == perSecond {
		format = func(ratio float64) string { return fmt.Sprintf("%.1f%%", 100*ratio) }
	}
	low, median, high := spread(samples, sample.ratio)
	if len(samples) == 1 {
		return fmt.Sprintf("%s %s", format(median), r.against)
	}
	return fmt.Sprintf("%s (%s to %s) %s", format(median), format(low), format(high), r.against)
}

func (r *report) tables() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) }

	line("WORKLOAD", "FIGURE", "BESIDE", "P99 OF A REPLY", "RETRIES", "RATIO")
	var watched []*row
	for _, row := range r.rows {
		beside, p99, busy := "", "", ""
		if row.against != alone {
			beside = row.unit.format(row.median(func(s sample) float64 { return s.baseline }))
		}
		if row.samples[0].p99 > 0 {
			p99 = milliseconds.format(row.median(func(s sample) float64 { return inMilliseconds(s.p99) }))
			busy = fmt.Sprintf("%.0f", row.median(func(s sample) float64 { return float64(s.busy) }))
		}
		line(row.name, row.unit.format(row.median(func(s sample) float64 { return s.value })), beside, p99, busy, row.formatRatios(row.samples))
		if len(row.samples[0].cpuMicroseconds) > 0 {
			watched = append(watched, row)
		}
	}
	if len(watched) > 0 {
		processes := slices.Sorted(maps.Keys(watched[0].samples[0].cpuMicroseconds))
		line()
		line(append([]string{"CPU MICROSECONDS EACH"}, processes...)...)
		for _, row := range watched {
			cells := []string{row.name}
			for _, process := range processes {
				cells = append(cells, fmt.Sprintf("%.1f", row.median(func(s sample) float64 { return s.cpuMicroseconds[process] })))
			}
			line(cells...)
		}
	}
	_ = table.Flush()
	return text.String()
}

func inMilliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
