package deploy

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/internal/servers"
	"example.com/flashsale/internal/servers/servertest"
)

// root is the repository.
const root = "../.."

func TestMain(m *testing.M) { shop.Main(m) }

// run gives the output of a program that must succeed. One that is not installed counts like a missing server.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		// Where make puts the tools that it builds.
		path, err = exec.LookPath(filepath.Join(absolute(t, root), ".tools", program))
	}
	if err != nil {
		servertest.Require(t, fmt.Errorf("%s is %w", program, servers.ErrNotInstalled))
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, output, &complaints)
	}
	return string(output)
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	servertest.Require(t, err)
	return path
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	servertest.Require(t, err)
	return content
}

// sell takes a sale from its publication to a paid order.
func sell(t *testing.T, s *shop.Shop) {
	t.Helper()
	sale := s.OpenSale(t, shop.Stock(3))
	answers := s.Stampede(t, sale, shop.Shoppers(8))
	if got := answers.Count(shop.Held); got != 3 {
		t.Fatalf("%d shoppers hold a unit, want 3: %v", got, answers.Tally())
	}
	winner := answers.With(shop.Held)[0]
	s.Pay(winner.Shopper.Checkout(t, winner.Shopper.Order(winner.OrderID).OK(t))).OK(t)
	s.AwaitLedger(t, sale, shop.Ledger{Stock: 3, Held: 2, Paid: 1})
	s.Audit(t, sale, answers)
}
