package shop

import (
	"fmt"
	"testing"
	"time"
)

const (
	// Patience bounds every wait. It is long because tests share a small machine; speed is the
	// benchmark's business.
	Patience = 90 * time.Second

	pollInterval = 100 * time.Millisecond
)

// Eventually calls check until it returns nil, and ends the test with its last error after Patience.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("still after %s: %v", Patience, err)
		}
		time.Sleep(pollInterval)
	}
}

// Want returns an error, for Eventually, if got is not want.
func Want[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s is %+v, want %+v", what, got, want)
	}
	return nil
}

// Equal fails the test if got is not want, and lets it go on.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if err := Want(what, got, want); err != nil {
		t.Error(err)
	}
}

// WaitUntil waits until the shop's own clock has reached a moment.
func (s *Shop) WaitUntil(t testing.TB, moment time.Time) {
	t.Helper()
	for {
		left := moment.Sub(s.Visitor().Time().OK(t).Now)
		if left <= 0 {
			return
		}
		time.Sleep(left)
	}
}
