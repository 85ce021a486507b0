package e2e

import (
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/flashsale/e2e/shop"
	"example.com/flashsale/e2e/stack"
	"example.com/flashsale/internal/servers/proc"
)

func TestExampleShopTakesAShopperFromLoginToShipping(t *testing.T) {
	t.Parallel()
	var ports proc.Ports
	var port proc.Port
	if err := ports.Reserve(&port); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ports.Release)
	base := "http://" + port.Addr()
	s := shop.Start(t, shop.Embedded,
		shop.Set("FLASHSALE_WEBHOOK_URLS", base+"/webhooks"), shop.Set("FLASHSALE_WEBHOOK_SECRET", stack.RandomSecrets()[stack.PaymentSecret]))

	dir := t.TempDir()
	example := &proc.Process{
		Name: "the example shop", Path: filepath.Join(dir, "shop"), LogFile: filepath.Join(dir, "shop.log"), Ready: port.Accepting,
		Env: append(s.Environ(), "SHOP_LISTEN="+port.Addr(), "FLASHSALE_URL="+s.URL()),
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", example.Path, "example.com/flashsale/examples/shop").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if err := example.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(example.Kill)

	browser := &http.Client{Timeout: shop.Patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	post := func(path string, form url.Values) (location, body string) {
		response, err := browser.PostForm(base+path, form)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return response.Header.Get("Location"), strings.TrimSpace(string(text))
	}

	stray, _ := post("/login", url.Values{"user": {"ann"}, "return_to": {"https://other.example/"}})
	shop.Equal(t, "the redirect to another site", stray, "")
	back, _ := post("/login", url.Values{"user": {"ann"}, "return_to": {s.URL() + "/orders"}})
	ann := s.Visitor().With(shop.Bearer(strings.TrimPrefix(back, s.URL()+"/orders#token=")))
	order := ann.Checkout(t, ann.Win(t, s.OpenSale(t)))
	shop.Equal(t, "the order's shopper", order.UserID, "ann")

	_, state := post("/pay", url.Values{"order_id": {order.ID}})
	shop.Equal(t, "the order after the payment", state, "paid")
	shop.Eventually(t, func() error {
		return shop.Want("the number of shipments in "+example.Log(), strings.Count(example.Log(), `ship 1 of "`+order.SKU+`" for `+order.ID), 1)
	})
	s.Admin.RefundOrder(order.ID, true).OK(t)
	// A refund makes two events with one version.
	for _, line := range []string{"order.refund_due", "payment.refund_due", "stop the shipment for"} {
		shop.Eventually(t, func() error {
			return shop.Want("whether the example printed "+line, strings.Contains(example.Log(), line+" "+order.ID), true)
		})
	}
	_, refusal := post("/webhooks", nil)
	shop.Equal(t, "the answer to an unsigned event", refusal, "the signature does not match")
}
