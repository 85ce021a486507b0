// Package settings makes each flag an environment variable too, and holds the settings that several
// services share. Every component declares its own flags.
package settings

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// Variable names the environment variable of a flag: jwt-secret is FLASHSALE_JWT_SECRET.
func Variable(flag string) string {
	return "FLASHSALE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// FromEnvironment fills in the flags that the command line left out, each from its variable or from
// the file that the variable with _FILE appended names. An empty variable counts as unset.
func FromEnvironment(flags *pflag.FlagSet, getenv func(string) string) error {
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || flag.Name == "help" {
			return
		}
		name := Variable(flag.Name)
		value := getenv(name)
		if path := getenv(name + "_FILE"); value == "" && path != "" {
			content, err := os.ReadFile(path)
			if err != nil {
				errs = append(errs, fmt.Errorf("%s_FILE: %w", name, err))
			}
			value = strings.TrimRight(string(content), "\r\n")
		}
		if value == "" {
			return
		}
		if err := flag.Value.Set(value); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		}
	})
	return errors.Join(errs...)
}
