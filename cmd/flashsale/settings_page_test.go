package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

//go:generate go test -count=1 -run TestSettingsPage . -update

var update = flag.Bool("update", false, "rewrite the table of the settings page")

const (
	settingsPage = "../../docs/settings.md"
	tableMarker  = "<!-- make generate writes the rest of this page from the flags. -->\n"
)

func TestSettingsPageMatchesTheFlags(t *testing.T) {
	page, err := os.ReadFile(settingsPage)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), tableMarker)
	want := introduction + tableMarker + settingsTable()
	if *update {
		if err := os.WriteFile(settingsPage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/settings.md is out of date; run make generate")
	}
}

// use is one role's declaration of a setting.
type use struct {
	role role
	flag *pflag.Flag
}

func settingsTable() string {
	uses := map[string][]use{}
	for _, info := range roles() {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		newConfig(info, flags)
		flags.VisitAll(func(flag *pflag.Flag) { uses[flag.Name] = append(uses[flag.Name], use{info.role, flag}) })
	}

	var table strings.Builder
	table.WriteString("\n| Variable | Roles | Default | Meaning |\n|---|---|---|---|\n")
	plain := strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;")
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		_, usage := pflag.UnquoteUsage(uses[name][0].flag)
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", settings.Variable(name), roleNames(uses[name]), defaults(uses[name]), plain.Replace(usage))
	}
	return table.String()
}

func roleNames(uses []use) string {
	if len(uses) == len(roles()) {
		return "every role"
	}
	var names []string
	for _, use := range uses {
		names = append(names, string(use.role))
	}
	return strings.Join(names, ", ")
}

// defaults names the roles only where theirs differ.
func defaults(uses []use) string {
	var values, byRole []string
	for _, use := range uses {
		value := strings.Trim(use.flag.DefValue, "[]")
		if value != "" {
			value = "`" + value + "`"
		}
		values, byRole = append(values, value), append(byRole, string(use.role)+" "+value)
	}
	if len(slices.Compact(values)) == 1 {
		return values[0]
	}
	return strings.Join(byRole, "<br>")
}
