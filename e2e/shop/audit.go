package shop

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

// shownFaults keeps a broken crowd's report readable.
const shownFaults = 10

// Audit ends a test. It runs flashsale audit on the sale, and compares what shoppers were told with
// its stored orders: every win is there, and nobody who was turned away has units.
func (s *Shop) Audit(t testing.TB, sale Sale, answers ...Answers) {
	t.Helper()
	if output, err := s.Run(t, "audit", "--sale", sale.ID); err != nil {
		t.Errorf("flashsale audit: %v\n%s", err, output)
	}
	orders := All(t, s.Admin.Orders, Query{"sale_id": sale.ID})
	if faults := compare(slices.Concat(answers...), orders); len(faults) > 0 {
		t.Errorf("%d answers differ from the stored orders:\n%v", len(faults), errors.Join(faults[:min(len(faults), shownFaults)]...))
	}
}

// Run runs a flashsale command against the shop, and returns all of its output.
func (s *Shop) Run(t testing.TB, args ...string) (string, error) {
	output, err := s.Command(t.Context(), args...).CombinedOutput()
	return string(output), err
}

func compare(answers Answers, orders []Order) (faults []error) {
	stored := map[string]Order{}
	for _, order := range orders {
		stored[order.ID] = order
	}
	settled, told := map[string]bool{}, map[string]bool{}
	for _, answer := range answers {
		// Someone in a line, or with no answer, may rightly have won since.
		settled[answer.Shopper.ID] = answer.Err == nil && answer.State != Waiting
		if answer.OrderID == "" && !answer.State.Live() {
			continue
		}
		told[answer.OrderID] = true
		if order, ok := stored[answer.OrderID]; !ok || order.UserID != answer.Shopper.ID {
			faults = append(faults, fmt.Errorf("%q was told %s, but has no order %q", answer.Shopper.ID, answer.State, answer.OrderID))
		}
	}
	for _, order := range orders {
		if order.State.Live() && settled[order.UserID] && !told[order.ID] {
			faults = append(faults, fmt.Errorf("%q has the %s order %s, and was not told", order.UserID, order.State, order.ID))
		}
	}
	return faults
}
