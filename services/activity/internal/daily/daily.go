// Package daily imports the files of a folder once a day, unattended.
//
// Every node looks at the folder, and the database settles who takes a file: its
// line in the list of runs commits together with its sales, under a unique key.
// Files are only read, so the folder may be mounted read-only.
package daily

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/importer"
	"example.com/flashsale/services/activity/internal/store"
)

// Interval is the time between ticks.
const Interval = 2 * time.Second

// Schedule says what is imported, and when.
type Schedule struct {
	// Dir is empty where there is no daily import.
	Dir          string
	Hour, Minute int
	Zone         *time.Location
	Options      *pb.ImportOptions
}

// slot is the latest scheduled time that has come. Any day has exactly one, whatever its clocks do.
func (s Schedule) slot(now time.Time) time.Time {
	year, month, day := now.In(s.Zone).Date()
	if today := time.Date(year, month, day, s.Hour, s.Minute, 0, 0, s.Zone); !today.After(now) {
		return today
	}
	return time.Date(year, month, day-1, s.Hour, s.Minute, 0, 0, s.Zone)
}

// Job is the daily import.
type Job struct {
	schedule Schedule
	store    *store.Store
	importer *importer.Importer
	log      *slog.Logger
	failed   prometheus.Gauge
	lastRun  prometheus.Gauge
}

// New makes the job.
func New(schedule Schedule, sales *store.Store, imports *importer.Importer, log *slog.Logger, metrics prometheus.Registerer) *Job {
	return &Job{
		schedule: schedule, store: sales, importer: imports, log: log,
		failed: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
			Name: "flashsale_import_failed_files",
			Help: "Files that the latest daily import refused or could not read. An unreadable folder counts as one.",
		}),
		lastRun: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
			Name: "flashsale_import_last_run_timestamp_seconds",
			Help: "The scheduled time of the latest daily import that is complete, or 0.",
		}),
	}
}

// Tick does the latest scheduled run unless it is complete, which also makes up for one that was missed.
func (j *Job) Tick(ctx context.Context) error {
	if j.schedule.Dir == "" {
		return nil
	}
	view := j.store.Read(ctx)
	slotMs := j.schedule.slot(time.UnixMilli(view.NowMs)).UnixMilli()
	doneMs, err := view.ImportedSlot()
	if err != nil {
		return err
	}
	var runErr error
	if doneMs < slotMs {
		var complete bool
		if complete, runErr = j.run(ctx, slotMs); complete {
			doneMs = slotMs
		}
	}

	// The gauges come from the database, so every node shows a failure, also after a restart.
	failed, err := view.FailedImports(max(slotMs, doneMs))
	if err == nil {
		j.failed.Set(float64(failed))
		j.lastRun.Set(float64(doneMs / 1000))
	}
	return errors.Join(runErr, err)
}

// run takes the folder's files in the order of their names. What it leaves undone, the next tick resumes.
func (j *Job) run(ctx context.Context, slotMs int64) (complete bool, err error) {
	names, err := listFiles(j.schedule.Dir)
	if err != nil {
		// The run stays open, as the folder may be mounted late.
		return false, j.recordFailure(ctx, store.ImportRun{SlotMs: slotMs, File: j.schedule.Dir}, unreadable(err))
	}
	for _, name := range names {
		if err := j.take(ctx, slotMs, name); errors.Is(err, errStillWritten) {
			return false, nil
		} else if err != nil {
			return false, fmt.Errorf("import %s: %w", name, err)
		}
	}
	err = j.store.Write(ctx, func(tx *store.Tx) error { return tx.CompleteSlot(slotMs) })
	return err == nil, err
}
