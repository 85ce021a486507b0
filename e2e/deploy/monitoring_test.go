package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/servertest"
)

const monitoring = root + "/deploy/monitoring"

type rule struct{ Record, Expr string }

type ruleGroup struct {
	Name  string
	Rules []rule
}

type ruleFile struct{ Groups []ruleGroup }

// dashboardQueries gives the panels' queries as rules, the form in which promtool can parse them.
func dashboardQueries(t *testing.T) (rules []rule) {
	t.Helper()
	var dashboard struct{ Panels []struct{ Targets []rule } }
	servertest.Require(t, json.Unmarshal(read(t, monitoring, "dashboard.json"), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			rules = append(rules, rule{fmt.Sprint("query", len(rules)), strings.ReplaceAll(target.Expr, "$__rate_interval", "1m")})
		}
	}
	return rules
}

func TestPromtoolAcceptsTheAlertsAndTheDashboard(t *testing.T) {
	t.Parallel()
	queries, err := yaml.Marshal(ruleFile{[]ruleGroup{{"dashboard", dashboardQueries(t)}}})
	servertest.Require(t, err)
	dashboard := filepath.Join(t.TempDir(), "dashboard.yml")
	servertest.Require(t, os.WriteFile(dashboard, queries, 0o600))

	run(t, monitoring, "promtool", "check", "rules", "alerts.yml", dashboard)
	run(t, monitoring, "promtool", "check", "config", "prometheus.yml")
	run(t, monitoring, "promtool", "test", "rules", "alerts_test.yml")
}

var (
	// A metric, with the labels that a query asks of it.
	metricPattern  = regexp.MustCompile(`\b((?:flashsale|process|go)_\w+)(\{[^}]*\})?`)
	matcherPattern = regexp.MustCompile(`(\w+)=~?"([^"]*)"`)
	groupedPattern = regexp.MustCompile(`by \(([^)]*)\)`)
	// Prometheus adds these labels itself.
	targetLabels = []string{"job", "role"}
)

func TestEveryMetricOfTheDashboardAndTheAlertsIsExported(t *testing.T) {
	t.Parallel()
	var alerts ruleFile
	servertest.Require(t, yaml.Unmarshal(read(t, monitoring, "alerts.yml"), &alerts))
	var wanted []*regexp.Regexp
	for _, query := range slices.Concat(alerts.Groups[0].Rules, dashboardQueries(t)) {
		series := seriesOf(query.Expr)
		if len(series) == 0 && !strings.Contains(query.Expr, "up{") {
			t.Errorf("no metric was recognised in %s", query.Expr)
		}
		wanted = append(wanted, series...)
	}

	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	s := shop.Start(t, shop.Servers, shop.Set("FLASHSALE_IMPORT_DIR", t.TempDir()),
		shop.Set("FLASHSALE_WEBHOOK_URLS", receiver.URL), shop.Set("FLASHSALE_WEBHOOK_SECRET", stack.RandomSecrets()[stack.PaymentSecret]))
	sell(t, s)

	shop.Eventually(t, func() error {
		var exported strings.Builder
		for _, node := range s.AllNodes() {
			metrics, err := node.Ops(t.Context(), "/metrics")
			if err != nil {
				return err
			}
			exported.WriteString(metrics)
		}
		if wanted = slices.DeleteFunc(wanted, func(series *regexp.Regexp) bool { return series.MatchString(exported.String()) }); len(wanted) > 0 {
			return fmt.Errorf("no role exports %v", wanted)
		}
		return nil
	})
}

// seriesOf gives a pattern of /metrics for each metric, label and label value on which a query relies.
func seriesOf(query string) (series []*regexp.Regexp) {
	for _, metric := range metricPattern.FindAllStringSubmatch(query, -1) {
		name := `(?m)^` + metric[1]
		series = append(series, regexp.MustCompile(name+`[{ ]`))
		need := func(label, value string) {
			if !slices.Contains(targetLabels, label) {
				series = append(series, regexp.MustCompile(name+`\{(.*,)?`+label+`="`+value+`"`))
			}
		}
		for _, matcher := range matcherPattern.FindAllStringSubmatch(metric[2], -1) {
			for value := range strings.SplitSeq(matcher[2], "|") {
				need(matcher[1], value)
			}
		}
		for _, grouped := range groupedPattern.FindAllStringSubmatch(query, -1) {
			for label := range strings.SplitSeq(grouped[1], ", ") {
				need(label, ".*")
			}
		}
	}
	return series
}
