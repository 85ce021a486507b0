// Package defence holds the checks that a shopper must pass to get an order code: a sale's rule on the
// claims of their token, and its challenge.
package defence

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Eligible reports whether the rule's claim has one of its values, or is a list that holds one.
func Eligible(rule *pb.Eligibility, claims jwt.MapClaims) bool {
	// Claims are JSON of any shape, so their values have no closer type.
	matches := func(value any) bool {
		switch value := value.(type) {
		case string:
			return slices.Contains(rule.Values, value)
		case bool:
			return slices.Contains(rule.Values, strconv.FormatBool(value))
		case json.Number:
			return slices.Contains(rule.Values, value.String())
		}
		return false
	}
	claim := lookUp(claims, rule.Claim)
	if list, ok := claim.([]any); ok {
		return slices.ContainsFunc(list, matches)
	}
	return matches(claim)
}

// lookUp follows dots into nested objects, as in realm_access.roles. A claim that has the whole name comes
// first, since many are URLs.
func lookUp(claims map[string]any, name string) any {
	if value, ok := claims[name]; ok {
		return value
	}
	outer, inner, _ := strings.Cut(name, ".")
	if nested, ok := claims[outer].(map[string]any); ok {
		return lookUp(nested, inner)
	}
	return nil
}
