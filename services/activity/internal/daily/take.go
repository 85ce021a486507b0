package daily

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"path/filepath"
	"time"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/store"
)

// mistakesKept is how many of a file's mistakes its run records. A dry run lists the rest.
const mistakesKept = 100

// take imports one file, unless this run has dealt with it or an earlier one
// imported the same bytes. A file that failed is tried again at every run, so the
// failure stays in view until the file is mended or removed.
func (j *Job) take(ctx context.Context, slotMs int64, name string) error {
	run := store.ImportRun{SlotMs: slotMs, File: printable(name)}
	view := j.store.Read(ctx)
	last, err := view.LastImportRun(run.File)
	if err != nil || last != nil && last.SlotMs == slotMs {
		return err
	}
	data, err := readFile(filepath.Join(j.schedule.Dir, name), time.UnixMilli(view.NowMs))
	if errors.Is(err, errStillWritten) {
		return err
	}
	if err != nil {
		return j.recordFailure(ctx, run, unreadable(err))
	}
	digest := sha256.Sum256(data)
	if run.Digest = digest[:]; last != nil && last.Problem == nil && bytes.Equal(last.Digest, run.Digest) {
		return nil
	}

	result, err := j.importer.Import(ctx, j.schedule.Options, data, func(tx *store.Tx, summary *pb.ImportSummary) error {
		imported := run
		imported.Summary = summary
		return tx.AddImportRun(imported)
	})
	switch refusal, deliberate := problem.From(err); {
	case err == nil:
		j.log.InfoContext(ctx, "imported a file", "file", run.File,
			"created", result.Summary.Created, "updated", result.Summary.Updated, "unchanged", result.Summary.Unchanged)
		return nil
	case errors.Is(err, store.ErrRunExists):
		return nil
	case deliberate:
		return j.recordFailure(ctx, run, refusal)
	default:
		return err
	}
}

func (j *Job) recordFailure(ctx context.Context, run store.ImportRun, refusal *pb.Problem) error {
	run.Problem = &pb.Problem{Code: refusal.Code, Detail: refusal.Detail, Errors: refusal.Errors[:min(len(refusal.Errors), mistakesKept)]}
	switch err := j.store.Write(ctx, func(tx *store.Tx) error { return tx.AddImportRun(run) }); {
	case errors.Is(err, store.ErrRunExists):
		return nil
	case err != nil:
		return err
	}
	j.log.ErrorContext(ctx, "the daily import failed", "file", run.File, "reason", refusal.Detail)
	return nil
}

func unreadable(cause error) *pb.Problem {
	return &pb.Problem{Code: pb.Code_CODE_INVALID_FILE, Detail: printable(cause.Error())}
}
