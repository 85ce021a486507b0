package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
)

func TestAFlagBeatsItsVariableWhichBeatsItsFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(file, []byte("file\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, name := range []string{"a-a", "b", "c", "d"} {
		flags.String(name, "default", "")
	}
	if err := flags.Parse([]string{"--a-a=flag"}); err != nil {
		t.Fatal(err)
	}
	environment := map[string]string{"FLASHSALE_A_A": "variable", "FLASHSALE_B": "variable", "FLASHSALE_B_FILE": file, "FLASHSALE_C_FILE": file}
	if err := settings.FromEnvironment(flags, func(name string) string { return environment[name] }); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a-a": "flag", "b": "variable", "c": "file", "d": "default"} {
		if got := flags.Lookup(name).Value.String(); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestABadValueNamesItsVariable(t *testing.T) {
	for variable, value := range map[string]string{"FLASHSALE_TIMEZONE": "Mars/Olympus", "FLASHSALE_CURRENCY": "gold", "FLASHSALE_CURRENCY_FILE": "missing"} {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		new(settings.Shop).Flags(flags)
		err := settings.FromEnvironment(flags, func(name string) string { return map[string]string{variable: value}[name] })
		if err == nil || !strings.Contains(err.Error(), variable) {
			t.Errorf("%s=%s gives %v", variable, value, err)
		}
	}
}
