package shop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
)

// suite is what the tests of one package share. It is a global because TestMain can hand them nothing.
var suite *testSuite

type testSuite struct {
	tests  *testing.M
	binary func() (string, error)

	mu     sync.Mutex
	shared map[Mode]func() (*running, error)
	shops  []*running
}

// Main runs a package's tests, ends the shops and servers that they shared, and exits.
func Main(m *testing.M) {
	suite = &testSuite{tests: m, shared: map[Mode]func() (*running, error){}}
	servertest.Main(suite)
}

func (s *testSuite) Run() int {
	dir, err := os.MkdirTemp("", "flashsale-binary-")
	if err != nil {
		fmt.Fprintln(os.Stderr, "shop:", err)
		return 1
	}
	defer os.RemoveAll(dir)
	s.binary = sync.OnceValues(func() (string, error) { return stack.Build(context.Background(), dir, BuildFlags()...) })

	code := s.tests.Run()
	for _, shop := range s.shops {
		for _, node := range shop.AllNodes() {
			err = errors.Join(err, crashReport(node.Name, node.Log()))
		}
		err = errors.Join(err, shop.close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL: shared shop:", err)
		return 1
	}
	return code
}

// sharedShop starts the shop of a mode on first use.
func (s *testSuite) sharedShop(mode Mode, config stack.Config) (*running, error) {
	s.mu.Lock()
	if s.shared[mode] == nil {
		s.shared[mode] = sync.OnceValues(func() (*running, error) {
			shop, err := run(context.Background(), config)
			if err == nil {
				s.mu.Lock()
				defer s.mu.Unlock()
				s.shops = append(s.shops, shop)
			}
			return shop, err
		})
	}
	start := s.shared[mode]
	s.mu.Unlock()
	return start()
}

// Binary returns the path of the flashsale binary, which is built once for the package's tests.
func Binary(t testing.TB) string {
	t.Helper()
	if suite == nil {
		t.Fatal("shop: this package needs func TestMain(m *testing.M) { shop.Main(m) }")
	}
	binary, err := suite.binary()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// BuildFlags are the go build flags of Binary: it has the race detector when the tests have.
func BuildFlags() []string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{"-race"}
	}
	return nil
}
