package e2e

import (
	"strings"
	"testing"

	"example.com/flashsale/e2e/shop"
)

// The benchmark checks every answer itself. This keeps it running, and asserts nothing of its figures.
func TestBenchRunsItsWorkloadsAndEndsWithTheAudit(t *testing.T) {
	t.Parallel()
	s := shop.Start(t, shop.Servers)
	out, err := s.Command(t.Context(), "bench", "--shoppers=200", "--connections=16", "--rounds=1",
		"--workloads=all-win,stampede,polling,checkout,quantities,churn,import,export,pages").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"all win: durable orders", "payment notices", "of the ceiling", "sales passed."} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the report lacks %q:\n%s", want, out)
		}
	}
}
