package defence_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/gateway/internal/defence"
)

func TestEligibility(t *testing.T) {
	decoder := json.NewDecoder(strings.NewReader(`{"tier": "gold", "member": true, "level": 9007199254740993, "none": null,
		"groups": ["staff", 7], "realm": {"roles": ["vip"]}, "https://shop.example/tier": "silver"}`))
	decoder.UseNumber()
	var claims jwt.MapClaims
	if err := decoder.Decode(&claims); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		claim, value string
		want         bool
	}{
		{"tier", "gold", true}, {"tier", "Gold", false}, {"tier", "gol", false}, {"Tier", "gold", false},
		{"member", "true", true}, {"member", "false", false},
		{"level", "9007199254740993", true}, {"level", "9007199254740992", false},
		{"groups", "staff", true}, {"groups", "7", true}, {"groups", "vip", false},
		{"realm.roles", "vip", true}, {"realm", "vip", false}, {"https://shop.example/tier", "silver", true},
		{"none", "null", false}, {"none", "", false}, {"absent", "", false},
	} {
		if got := defence.Eligible(&pb.Eligibility{Claim: c.claim, Values: []string{"other", c.value}}, claims); got != c.want {
			t.Errorf("%s = %q admits: %v", c.claim, c.value, got)
		}
	}
}

func TestChallengePassesOnlyOnAYes(t *testing.T) {
	// The stand-in answers with the token that it is asked about.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token := r.PostFormValue("response")
		if r.PostFormValue("secret") != "s&cret" || strings.Contains(token, "fail") {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = w.Write([]byte(token))
	}))
	defer server.Close()
	challenge := defence.NewChallenge(defence.Config{URL: server.URL, Secret: "s&cret"})
	defer challenge.Close()

	const yes = `{"success": true}`
	if err := challenge.Verify(t.Context(), yes); err != nil {
		t.Errorf("a yes gives %v", err)
	}
	for answer, want := range map[string]pb.Code{
		``: pb.Code_CODE_NOT_ELIGIBLE,
		`{"success": false, "error-codes": ["timeout-or-duplicate"]}`: pb.Code_CODE_NOT_ELIGIBLE,
		`{"success": false, "error-codes": ["invalid-input-secret"]}`: pb.Code_CODE_BUSY,
		`{"success": true, "fail": 502}`:                              pb.Code_CODE_BUSY,
		`{"success": "true"}`:                                         pb.Code_CODE_BUSY,
		`{}`:                                                          pb.Code_CODE_BUSY,
		`<html>`:                                                      pb.Code_CODE_BUSY,
	} {
		if err := challenge.Verify(t.Context(), answer); !problem.Is(err, want) {
			t.Errorf("%s gives %v, want %v", answer, err, want)
		}
	}
	if err := defence.NewChallenge(defence.Config{}).Verify(t.Context(), yes); !problem.Is(err, pb.Code_CODE_BUSY) {
		t.Errorf("no service gives %v, want busy", err)
	}
}
