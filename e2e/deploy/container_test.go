package deploy

import (
	"slices"
	"strings"
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/proc"
	"example.com/flashsale/pkg/settings"
)

// container is how a deployment starts a role. Its host has the role's name.
type container struct {
	args []string
	env  stack.Settings
}

// startAs runs a shop's five processes again, with nothing but a deployment's commands and environment.
// Each address is replaced by the loopback one of whoever listens there.
func startAs(t *testing.T, s *shop.Shop, containers map[stack.Role]container) {
	t.Helper()
	loopback := map[string]string{}
	for _, role := range stack.Roles() {
		node := s.Node(role)
		listeners := map[string]proc.Port{
			stack.Listen: node.ShopPort, stack.AdminListen: node.AdminPort, stack.OpsListen: node.OpsPort, stack.RPCListen: node.RPCPort,
		}
		for variable, port := range listeners {
			loopback[string(role)+containers[role].env[variable]] = port.Addr()
		}
	}

	known := variablesOf(t, s, stack.Roles()...)
	for _, role := range stack.Roles() {
		env := containers[role].env.With()
		for _, name := range variablesOf(t, s, role) {
			address := env[name]
			if strings.HasSuffix(name, "_LISTEN") {
				address = string(role) + address
			} else if !strings.HasSuffix(name, "_ADDR") {
				continue
			}
			// A default, or any other address with a host, would be the container's own loopback.
			if !strings.Contains(address, ":") || loopback[address] == "" {
				t.Fatalf("%s has %s=%q, where no other container could meet it", role, name, env[name])
			}
			env[name] = loopback[address]
		}
		for name := range env {
			if !slices.Contains(known, strings.TrimSuffix(name, "_FILE")) {
				t.Errorf("%s has %s, which is no setting", role, name)
			}
		}
		s.Node(role).Args, s.Node(role).Env = containers[role].args, env.Environ()
	}
	s.Restart(t, s.AllNodes()...)
}

// variablesOf lists the settings that the roles' help names.
func variablesOf(t *testing.T, s *shop.Shop, roles ...stack.Role) (names []string) {
	t.Helper()
	for _, role := range roles {
		for line := range strings.Lines(run(t, root, s.Node(role).Path, "serve", string(role), "--help")) {
			if flag, isFlag := strings.CutPrefix(line, "      --"); isFlag {
				names = append(names, settings.Variable(strings.Fields(flag)[0]))
			}
		}
	}
	return names
}
