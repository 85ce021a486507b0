package servers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/flashsale/internal/servers/proc"
)

const (
	rabbitMQProgram = "rabbitmq-server"

	// Debian's commands on PATH are links to this wrapper, which switches to the rabbitmq user.
	// The plain ones lie beside it.
	debianWrapper = "/usr/lib/rabbitmq/bin/rabbitmq-script-wrapper"

	// Erlang's schedulers spin while idle unless told not to, which starves a small machine.
	erlangFlags = "+sbwt none +sbwtdcpu none +sbwtdio none " +
		"-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}"
)

// RabbitMQ is a private RabbitMQ node.
type RabbitMQ struct {
	*Server
	// Node is its Erlang node name.
	Node string

	management proc.Port
	// epmd is Erlang's name service. Left to itself, Erlang starts one that outlives the node.
	// The first node of a cluster owns it.
	epmd   *Server
	seed   *RabbitMQ
	cookie string
	extra  []string
}

// StartRabbitMQ starts a node of its own.
func StartRabbitMQ(ctx context.Context) (*RabbitMQ, error) { return startRabbitMQ(ctx, nil) }

// StartRabbitMQWith starts a node of its own with the given extra lines of rabbitmq.conf.
func StartRabbitMQWith(ctx context.Context, config ...string) (*RabbitMQ, error) {
	return startRabbitMQ(ctx, nil, config...)
}

// StartPeer starts another node in the cluster of r, which must be closed after its peers.
func (r *RabbitMQ) StartPeer(ctx context.Context) (*RabbitMQ, error) { return startRabbitMQ(ctx, r) }

func startRabbitMQ(ctx context.Context, seed *RabbitMQ, config ...string) (*RabbitMQ, error) {
	server, err := newServer(rabbitMQProgram)
	if err != nil {
		return nil, err
	}
	r := &RabbitMQ{Server: server, Node: fmt.Sprintf("rabbit%s@localhost", server.Port), seed: seed, extra: config}
	if err := r.setUp(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// VHosts makes virtual hosts on this node.
func (r *RabbitMQ) VHosts() VHosts {
	return VHosts{Addr: r.Port.Addr(), ManagementAddr: r.management.Addr()}
}

// Ctl runs rabbitmqctl against this node and returns its output.
func (r *RabbitMQ) Ctl(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(r.Path), "rabbitmqctl"), args...)
	cmd.Env, cmd.Dir = r.Env, r.Dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("rabbitmqctl %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return string(output), nil
}

// Close kills the node and deletes its data.
func (r *RabbitMQ) Close() error {
	err := r.Server.Close()
	if r.seed == nil && r.epmd != nil {
		err = errors.Join(err, r.epmd.Close())
	}
	return err
}

func (r *RabbitMQ) setUp(ctx context.Context) error {
	if target, err := filepath.EvalSymlinks(r.Path); err == nil && target == debianWrapper {
		r.Path = filepath.Join(filepath.Dir(debianWrapper), rabbitMQProgram)
	}
	if r.seed != nil {
		r.epmd, r.cookie = r.seed.epmd, r.seed.cookie
	} else if err := r.startEPMD(ctx); err != nil {
		return err
	}
	var distribution proc.Port
	if err := r.ports.Reserve(&r.management, &distribution); err != nil {
		return err
	}
	for name, text := range map[string]string{
		".erlang.cookie":  r.cookie,
		"enabled_plugins": "[rabbitmq_management].\n",
		"rabbitmq.conf":   r.config(),
	} {
		if err := os.WriteFile(r.file(name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	r.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + r.Dir,
		"LANG=C.UTF-8",
		"ERL_AFLAGS=" + erlangFlags,
		"ERL_EPMD_PORT=" + r.epmd.Port.String(),
		"RABBITMQ_NODENAME=" + r.Node,
		"RABBITMQ_DIST_PORT=" + distribution.String(),
		"RABBITMQ_CONF_ENV_FILE=" + r.file("rabbitmq-env.conf"),
		"RABBITMQ_CONFIG_FILE=" + r.file("rabbitmq.conf"),
		"RABBITMQ_ADVANCED_CONFIG_FILE=" + r.file("advanced.config"),
		"RABBITMQ_ENABLED_PLUGINS_FILE=" + r.file("enabled_plugins"),
		"RABBITMQ_MNESIA_BASE=" + r.file("data"),
		"RABBITMQ_LOG_BASE=" + r.Dir,
		"RABBITMQ_LOGS=-",
		// With this the launcher becomes the Erlang VM, and is not a shell that would take its signals.
		"RUNNING_UNDER_SYSTEMD=true",
	}
	r.Ready = func(ctx context.Context) error {
		// The AMQP listener opens last, after the plugins.
		if err := r.Port.Accepting(ctx); err != nil {
			return err
		}
		return r.management.Accepting(ctx)
	}
	return r.Start(ctx)
}

func (r *RabbitMQ) startEPMD(ctx context.Context) (err error) {
	r.cookie = rand.Text()
	if r.epmd, err = newServer("epmd"); err != nil {
		return err
	}
	r.epmd.Args = []string{"-address", proc.Loopback, "-port", r.epmd.Port.String()}
	r.epmd.Ready = r.epmd.Port.Accepting
	return r.epmd.Start(ctx)
}

func (r *RabbitMQ) config() string {
	lines := []string{
		"listeners.tcp.1 = " + r.Port.Addr(),
		"management.tcp.ip = " + proc.Loopback,
		"management.tcp.port = " + r.management.String(),
		"management_agent.disable_metrics_collector = true",
	}
	if r.seed != nil {
		lines = append(lines,
			"cluster_formation.peer_discovery_backend = classic_config",
			"cluster_formation.classic_config.nodes.1 = "+r.seed.Node,
			"cluster_formation.classic_config.nodes.2 = "+r.Node)
	}
	return strings.Join(append(lines, r.extra...), "\n") + "\n"
}
