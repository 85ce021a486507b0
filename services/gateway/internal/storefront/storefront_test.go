package storefront_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/flashsale/services/gateway/internal/storefront"
)

func get(config storefront.Config, target string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	storefront.New(config, storefront.Deps{}).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, target, nil))
	return reply
}

func TestEveryPageSurvivesAReloadAndNothingElseIsAPage(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]int{
		"/": 200, "/sales/s1": 200, "/orders": 200, "/orders/o1": 200, "/addresses": 200, "/login": 200, "/assets/main.js": 200,
		"/sales/s1/more": 404, "/assets/": 404, "/index.html": 404, "/demo/login": 404,
	} {
		if got := get(storefront.Config{}, target).Code; got != want {
			t.Errorf("GET %s = %d, want %d", target, got, want)
		}
	}
}

func TestShopNameStaysText(t *testing.T) {
	t.Parallel()
	page := get(storefront.Config{ShopName: "</script></title><b>Tea"}, "/").Body.String()
	if strings.Contains(page, "<b>") || strings.Count(page, "Tea") != 2 {
		t.Errorf("want the name escaped in the title and in the settings, got\n%s", page)
	}
}

func TestPolicyAdmitsOnlyTheConfiguredWidget(t *testing.T) {
	t.Parallel()
	hosts := map[string]string{"": "", "turnstile": "cloudflare.com", "hcaptcha": "hcaptcha.com", "recaptcha": "recaptcha.net"}
	for configured := range hosts {
		policy := get(storefront.Config{ChallengeWidget: configured}, "/").Header().Get("Content-Security-Policy")
		for name, host := range hosts {
			if name != "" && strings.Contains(policy, host) != (name == configured) {
				t.Errorf("with the widget %q, the policy is wrong about %s: %s", configured, host, policy)
			}
		}
	}
}

func TestValidateNamesTheWrongSetting(t *testing.T) {
	t.Parallel()
	for config, want := range map[storefront.Config]string{
		{}: "",
		{LoginURL: "https://shop.example/login?app=sale", PaymentURL: "/pay"}: "",
		{ChallengeWidget: "hcaptcha", ChallengeSiteKey: "key"}:                "",
		{LoginURL: "javascript:alert(1)"}:                                     "FLASHSALE_LOGIN_URL",
		{LoginURL: "shop.example/login"}:                                      "FLASHSALE_LOGIN_URL",
		{PaymentURL: "//shop.example/pay"}:                                    "FLASHSALE_PAYMENT_URL",
		{ChallengeWidget: "turnstile"}:                                        "FLASHSALE_CHALLENGE_SITE_KEY",
		{ChallengeWidget: "riddle", ChallengeSiteKey: "key"}:                  "FLASHSALE_CHALLENGE_WIDGET",
	} {
		err := config.Validate()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want a complaint about %q", config, err, want)
		}
	}
}
