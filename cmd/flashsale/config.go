package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
	"example.com/flashsale/services/activity"
	"example.com/flashsale/services/gateway"
	"example.com/flashsale/services/order"
	"example.com/flashsale/services/seckill"
)

// config is the settings of one process. A role declares only those that it needs, and so ignores the
// variables of the others.
type config struct {
	role role

	mysqlDSN, amqpURL, dataDir string
	redis                      seckill.RedisConfig

	opsListen, rpcListen                 string
	activityAddr, seckillAddr, orderAddr string
	secret                               settings.Secret
	rpcTLS                               bool
	tls                                  settings.TLS

	logLevel   slog.Level
	traceURL   string
	traceShare float64

	shop     settings.Shop
	gateway  gateway.Config
	activity activity.Config
	seckill  seckill.Config
	order    order.Config
}

func newConfig(info roleInfo, flags *pflag.FlagSet) *config {
	c := &config{role: info.role}
	c.serverFlags(flags)
	c.rpcFlags(info, flags)
	flags.StringVar(&c.opsListen, "ops-listen", info.opsListen, "the `address` of /healthz, /readyz, /metrics and /debug/pprof/; keep it off the internet")
	flags.TextVar(&c.logLevel, "log-level", slog.LevelInfo, "the lowest `level` that is logged: debug, info, warn or error")
	flags.StringVar(&c.traceURL, "trace-url", "", "where OpenTelemetry traces go, such as http://collector:4318/v1/traces; unset, nothing is traced")
	flags.Float64Var(&c.traceShare, "trace-share", 0.01, "the share of requests that are traced, from 0 to 1")

	if c.role.runs(roleGateway, roleActivity) {
		c.shop.Flags(flags)
	}
	for _, service := range c.services() {
		service.Flags(flags)
	}
	return c
}

type serviceConfig interface {
	Flags(*pflag.FlagSet)
	Validate() error
}

func (c *config) services() []serviceConfig {
	var running []serviceConfig
	add := func(r role, service serviceConfig) {
		if c.role.runs(r) {
			running = append(running, service)
		}
	}
	add(roleGateway, &c.gateway)
	add(roleActivity, &c.activity)
	add(roleSeckill, &c.seckill)
	add(roleOrder, &c.order)
	return running
}

func (c *config) serverFlags(flags *pflag.FlagSet) {
	if c.role.usesMySQL() {
		flags.StringVar(&c.mysqlDSN, "mysql-dsn", "", "MySQL or MariaDB, as user:password@tcp(host:3306)/database; add ?tls=true for TLS")
	}
	if c.role.usesRedis() {
		c.redis.Flags(flags)
	}
	if c.role.usesRabbitMQ() {
		flags.StringVar(&c.amqpURL, "amqp-url", "", "RabbitMQ, as amqp://user:password@host:5672/vhost, or amqps:// for TLS; with commas between the nodes of a cluster")
	}
	if c.role == roleAll {
		flags.StringVar(&c.dataDir, "data-dir", "./data", "embedded mode's `folder`")
	}
	c.tls.Flags(flags)
}

func (c *config) rpcFlags(info roleInfo, flags *pflag.FlagSet) {
	c.secret.Flags(flags, "secret", "keys order codes, console sessions and calls between services; required, and the same for every role")
	if c.role == roleAll {
		return
	}
	flags.BoolVar(&c.rpcTLS, "rpc-tls", false, "use TLS between the services; those that serve gRPC then need FLASHSALE_TLS_CERT")
	if c.role.servesRPC() {
		flags.StringVar(&c.rpcListen, "rpc-listen", info.rpcListen, "the `address` on which this role serves gRPC")
	}
	addr := func(service role, target *string, fallback string) {
		if c.role.dials(service) {
			flags.StringVar(target, string(service)+"-addr", fallback,
				fmt.Sprintf("the %s service's nodes: one DNS name and port, or `addresses` with commas between", service))
		}
	}
	addr(roleActivity, &c.activityAddr, activityAddr)
	addr(roleSeckill, &c.seckillAddr, seckillAddr)
	addr(roleOrder, &c.orderAddr, orderAddr)
}

// embedded reports whether the process needs no server.
func (c *config) embedded() bool {
	return c.role == roleAll && c.mysqlDSN == "" && c.redis.URL == "" && c.amqpURL == ""
}

// validate names every setting that is wrong.
func (c *config) validate() error {
	errs := []error{c.secret.Validate()}
	require := func(needed bool, flag, value string) {
		if !needed || value != "" || c.embedded() {
			return
		}
		reason := fmt.Sprintf("by the %s role", c.role)
		if c.role == roleAll {
			reason = "beside the other servers; set all three, or none for embedded mode"
		}
		errs = append(errs, fmt.Errorf("%s is required %s", settings.Variable(flag), reason))
	}
	require(c.role.usesMySQL(), "mysql-dsn", c.mysqlDSN)
	require(c.role.usesRedis(), "redis-url", c.redis.URL)
	require(c.role.usesRabbitMQ(), "amqp-url", c.amqpURL)
	require(c.rpcTLS && c.role.servesRPC(), "tls-cert", c.tls.Cert)
	if c.traceShare < 0 || c.traceShare > 1 {
		errs = append(errs, errors.New("FLASHSALE_TRACE_SHARE must be from 0 to 1"))
	}
	for _, service := range c.services() {
		errs = append(errs, service.Validate())
	}
	return errors.Join(errs...)
}

// adminSettingsFromEnvironment fills in how a command reaches a running system. Its other flags are
// arguments of one run, and have no variables.
func adminSettingsFromEnvironment(flags *pflag.FlagSet) error {
	shared := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, name := range []string{"admin-url", "admin-token"} {
		if flag := flags.Lookup(name); flag != nil {
			shared.AddFlag(flag)
		}
	}
	return settings.FromEnvironment(shared, os.Getenv)
}
