package bench

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

// options is the command line.
type options struct {
	listen                   []string
	adminURL, adminToken     string
	jwtSecret, paymentSecret string
	mysqlDSN, amqpURL        string

	shoppers, connections, rounds, preload int
	workloads                              []string
	serveJWKS, chart                       string
	watch                                  map[string]int
}

// Command is flashsale bench.
func Command() *cobra.Command {
	var o options
	system := pflag.NewFlagSet("", pflag.ContinueOnError)
	system.StringSliceVar(&o.listen, "listen", []string{"127.0.0.1:8080"}, "the `addresses` of the shopper API, one for each gateway")
	system.StringVar(&o.adminURL, "admin-url", "http://127.0.0.1:8081", "the `URL` of the admin API")
	system.StringVar(&o.adminToken, "admin-token", "", "the admin API's token")
	system.StringVar(&o.jwtSecret, "jwt-secret", "", "the HS256 secret with which to make the shoppers' tokens")
	system.StringVar(&o.paymentSecret, "payment-secret", "", "the secret of payment notices; unset, payments are left out")
	system.StringVar(&o.mysqlDSN, "mysql-dsn", "", "with --amqp-url, the servers whose own latency a lone shopper's is compared with")
	system.StringVar(&o.amqpURL, "amqp-url", "", "see --mysql-dsn")

	command := &cobra.Command{
		Use:   "bench",
		Short: "Load-test a running system, and end with the audit",
		Long: "Load-tests a running system beside the ceiling, a bare net/http handler under the same load, and ends with the audit.\n" +
			"It leaves real sales and orders behind, so give it a system of its own. The flags that say where the system is\n" +
			"are read from their FLASHSALE_ variables too.\n\nWorkloads:\n" + describeWorkloads(),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := errors.Join(settings.FromEnvironment(system, os.Getenv), o.validate()); err != nil {
				return err
			}
			return run(command.Context(), o, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags := command.Flags()
	flags.AddFlagSet(system)
	flags.IntVar(&o.shoppers, "shoppers", 200_000, "the size of the crowd, by which every workload is scaled")
	flags.IntVar(&o.connections, "connections", 256, "how many requests are in flight")
	flags.IntVar(&o.rounds, "rounds", 3, "how often each workload runs, in turn with the others")
	flags.StringSliceVar(&o.workloads, "workloads", []string{"all-win", "stampede", "polling"}, "the `names` of the workloads to run, or all")
	flags.IntVar(&o.preload, "preload", 0, "sell this many `orders` first, to measure with full tables")
	flags.StringVar(&o.serveJWKS, "serve-jwks", "", "serve the public keys of the keys workload at this `address`, which the system's FLASHSALE_JWKS_URL must name")
	flags.StringToIntVar(&o.watch, "watch", nil, "processes of this Linux host whose CPU time and memory to report, as `NAME=PID`")
	flags.StringVar(&o.chart, "chart", "", "write the shares of the ceiling to this SVG `file`")
	command.AddCommand(ceilingCommand())
	return command
}

func (o *options) validate() error {
	switch {
	case o.adminToken == "" || o.jwtSecret == "":
		return errors.New("FLASHSALE_ADMIN_TOKEN and FLASHSALE_JWT_SECRET are required: those of the system under test")
	case len(o.listen) == 0:
		return errors.New("--listen needs an address")
	case o.shoppers < 100 || o.shoppers > 10_000_000:
		return errors.New("--shoppers must be from 100 to 10,000,000")
	case o.connections < 1 || o.rounds < 1:
		return errors.New("--connections and --rounds must be at least 1")
	}
	return nil
}

func describeWorkloads() string {
	var text strings.Builder
	for _, w := range workloads() {
		fmt.Fprintf(&text, "  %-11s %s\n", w.name, w.about)
	}
	return text.String()
}
