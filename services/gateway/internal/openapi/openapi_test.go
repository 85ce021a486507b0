package openapi_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/flashsale/internal/api"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/openapi"
)

type schema struct {
	Properties map[string]schema
	Required   []string
	Enum       []string
}

type document struct {
	Paths      map[string]map[string]json.RawMessage
	Components struct{ Schemas map[string]schema }
}

func served(t *testing.T) document {
	t.Helper()
	answer := httptest.NewRecorder()
	openapi.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/openapi.json", nil))
	if got := answer.Header().Get("Content-Type"); got != "application/json" {
		t.Errorf("Content-Type is %q, want application/json", got)
	}
	var parsed document
	if err := json.Unmarshal(answer.Body.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

// A ServeMux cannot list its patterns, so they are read from the gateway's source.
func routes(t *testing.T) (patterns []string) {
	t.Helper()
	pattern := regexp.MustCompile(`"((?:GET|POST|PUT|PATCH|DELETE) (?:/admin)?/v1/[^" ]*)"`)
	gateway := os.DirFS("../..")
	err := fs.WalkDir(gateway, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(gateway, path)
		for _, match := range pattern.FindAllSubmatch(source, -1) {
			patterns = append(patterns, string(match[1]))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return patterns
}

func TestDocumentAndRoutesListTheSameOperations(t *testing.T) {
	t.Parallel()
	var documented []string
	for path, item := range served(t).Paths {
		for key := range item {
			if key != "parameters" && key != "servers" {
				documented = append(documented, strings.ToUpper(key)+" "+path)
			}
		}
	}
	sameSet(t, "operations", documented, routes(t))
}

func TestSchemasHaveTheFieldsOfTheirTypes(t *testing.T) {
	t.Parallel()
	schemas := served(t).Components.Schemas
	for _, value := range []any{
		api.Action{}, api.Address{}, api.AdminSale{}, api.Attribute{}, api.Audit{}, api.Block{}, api.Clock{}, api.DeadLetter{},
		api.Draw{}, api.Eligibility{}, api.Entry{}, api.Erasure{}, api.Event{}, api.Extension{}, api.Import{}, api.ImportRun{},
		api.ImportedSale{}, api.Ledger{}, api.Order{}, api.OrderCode{}, api.OwnTicket{}, api.Payment{}, api.Problem{},
		api.Replay{}, api.Sale{}, api.Settings{}, api.Step{}, api.Ticket{},
	} {
		goType := reflect.TypeOf(value)
		var all, always []string
		for _, field := range reflect.VisibleFields(goType) {
			if name, _, optional := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				if all = append(all, name); !optional {
					always = append(always, name)
				}
			}
		}
		documented := schemas[goType.Name()]
		sameSet(t, goType.Name()+"'s fields", slices.Collect(maps.Keys(documented.Properties)), all)
		sameSet(t, goType.Name()+"'s required fields", documented.Required, always)
	}
}

func TestEnumsAreThoseOfTheServices(t *testing.T) {
	t.Parallel()
	schemas := served(t).Components.Schemas
	sameSet(t, "codes", schemas["Problem"].Properties["code"].Enum, pb.Codes.All())
	sameSet(t, "states", schemas["Entry"].Properties["state"].Enum, pb.States.All())
	sameSet(t, "payment states", schemas["PaymentState"].Enum, pb.PaymentStates.All())
	sameSet(t, "checkouts", schemas["Sale"].Properties["checkout"].Enum, pb.Checkouts.All())
}

func sameSet(t *testing.T, what string, documented, actual []string) {
	t.Helper()
	for _, name := range actual {
		if !slices.Contains(documented, name) {
			t.Errorf("%s: the document lacks %q", what, name)
		}
	}
	for _, name := range documented {
		if !slices.Contains(actual, name) {
			t.Errorf("%s: only the document has %q", what, name)
		}
	}
}
