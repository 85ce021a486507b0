package e2e

import (
	"errors"
	"strings"
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/proc"
	"example.com/flashsale/internal/servers/servertest"
)

// refusedStart starts serve all with one setting changed, and returns what it says as it gives up.
func refusedStart(t *testing.T, name, value string) string {
	t.Helper()
	started, err := stack.Start(t.Context(), stack.Config{
		Binary: shop.Binary(t), Nodes: []stack.Role{stack.All}, Settings: stack.Settings{name: value},
	})
	if err == nil {
		t.Fatalf("the shop started with %s=%q (closing it: %v)", name, value, started.Close())
	}
	if !errors.Is(err, proc.ErrExited) {
		t.Fatal(err)
	}
	return err.Error()
}

func TestMissingSecretStopsTheStartAndIsNamed(t *testing.T) {
	t.Parallel()
	for _, name := range []string{stack.Secret, stack.JWTSecret, stack.AdminToken} {
		if said := refusedStart(t, name, ""); !strings.Contains(said, name) {
			t.Errorf("the message does not name %s: %s", name, said)
		}
	}
}

func TestShortSecretStopsTheStartAndIsNamedButNotShown(t *testing.T) {
	t.Parallel()
	oneByteShort := strings.Repeat("s", 31)
	for name, value := range map[string]string{
		stack.Secret: oneByteShort, stack.JWTSecret: oneByteShort, stack.AdminToken: oneByteShort, stack.PaymentSecret: "whsec_c2hvcnQ=",
	} {
		if said := refusedStart(t, name, value); !strings.Contains(said, name) || strings.Contains(said, value) {
			t.Errorf("the message should name %s and hide its value: %s", name, said)
		}
	}
}

func TestPartialSetOfServersStopsTheStart(t *testing.T) {
	t.Parallel()
	said := refusedStart(t, stack.RedisURL, servertest.Redis(t))
	if !strings.Contains(said, stack.MySQLDSN) || !strings.Contains(said, stack.AMQPURL) {
		t.Errorf("the message does not name the missing servers: %s", said)
	}
}
