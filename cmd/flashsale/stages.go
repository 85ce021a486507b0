package main

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// stages runs a process's parts, and stops them in the reverse of the order in which they started, so
// that each can finish its work with those that it depends on.
type stages struct {
	// failed ends the process when a part gives up.
	failed context.CancelFunc
	stops  []func() error
}

// start runs jobs that stop together.
func (s *stages) start(jobs ...func(context.Context) error) {
	ctx, cancel := context.WithCancel(context.Background())
	errs := make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		running.Go(func() {
			if errs[i] = job(ctx); errs[i] != nil {
				s.failed()
			}
		})
	}
	s.onStop(func() error {
		cancel()
		running.Wait()
		return errors.Join(errs...)
	})
}

func (s *stages) onStop(stop func() error) { s.stops = append(s.stops, stop) }

func (s *stages) stop() error {
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	return errors.Join(errs...)
}
