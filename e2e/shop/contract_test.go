package shop

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestContractNoticesDepartures(t *testing.T) {
	s := Start(t, Embedded)
	const code, price = `{"code":"c","expires_at":"2031-01-01T00:00:00Z"}`, `{"price":"9.90"}`

	for name, c := range map[string]struct {
		route, request string
		status         int
		reply          string
		fits           bool
	}{
		"a right exchange":          {"code", price, http.StatusOK, code, true},
		"a missing field":           {"code", price, http.StatusOK, `{"code":"c"}`, false},
		"a field of the wrong type": {"code", price, http.StatusOK, `{"code":1,"expires_at":"2031-01-01T00:00:00Z"}`, false},
		"an undocumented status":    {"code", price, http.StatusCreated, code, false},
		"an accepted bad request":   {"code", `{"price":9.9}`, http.StatusOK, code, false},
		"an undocumented route":     {"coupon", price, http.StatusOK, code, false},
	} {
		header := http.Header{"Content-Type": {"application/json"}, "Cache-Control": {"no-store"}}
		request := httptest.NewRequest(http.MethodPost, "/v1/sales/s1/"+c.route, http.NoBody)
		request.Header = header
		err := s.contract.check(request, []byte(c.request), Response{Status: c.status, Header: header, Body: []byte(c.reply)})
		if (err == nil) != c.fits {
			t.Errorf("%s: the check returned %v", name, err)
		}
	}
}
