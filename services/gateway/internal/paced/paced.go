// Package paced lets requests ask for a refresh that none of them may cause at will. However many ask,
// they share runs, and the runs keep a gap.
package paced

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"example.com/flashsale/pkg/batch"
)

// maxCallers is how many may wait for the next run. More are refused as busy.
const maxCallers = 10_000

// Job runs one at a time.
type Job struct {
	runs *batch.Batcher[struct{}, struct{}]
}

// New makes a job. Its owner calls Close.
func New(gap, timeout time.Duration, run func(context.Context) error) *Job {
	pace := rate.NewLimiter(rate.Every(gap), 1)
	options := batch.Options[struct{}]{MaxSize: maxCallers, MaxWaiting: 1, Timeout: timeout}
	return &Job{batch.New(options, func(ctx context.Context, callers []struct{}) ([]struct{}, error) {
		if err := pace.Wait(ctx); err != nil {
			return nil, err
		}
		return callers, run(ctx)
	})}
}

// Do waits for a run that starts after the call, and gives its error.
func (j *Job) Do(ctx context.Context) error {
	_, err := j.runs.Do(ctx, struct{}{})
	return err
}

// Close waits for the runs that have callers.
func (j *Job) Close() { j.runs.Close() }
