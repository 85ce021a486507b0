package storefront

// widget is a challenge provider's script. All three have the same render call,
// each on a global of its own.
type widget struct {
	Script  string `json:"script"`
	Global  string `json:"global"`
	SiteKey string `json:"site_key"`
	// origins are what the Content-Security-Policy must admit for it.
	origins []string
}

// widget is zero unless the settings name a known provider.
func (c *Config) widget() widget {
	var w widget
	switch c.ChallengeWidget {
	case "turnstile":
		w = widget{
			Script: "https://challenges.cloudflare.com/turnstile/v0/api.js", Global: "turnstile",
			origins: []string{"https://challenges.cloudflare.com"},
		}
	case "hcaptcha":
		w = widget{
			Script: "https://js.hcaptcha.com/1/api.js", Global: "hcaptcha",
			origins: []string{"https://hcaptcha.com", "https://*.hcaptcha.com"},
		}
	case "recaptcha":
		// Unlike google.com, recaptcha.net can be reached from mainland China,
		// where it loads from gstatic.cn.
		w = widget{
			Script: "https://www.recaptcha.net/recaptcha/api.js", Global: "grecaptcha",
			origins: []string{
				"https://www.recaptcha.net/recaptcha/", "https://www.gstatic.com/recaptcha/", "https://www.gstatic.cn/recaptcha/",
			},
		}
	}
	w.SiteKey = c.ChallengeSiteKey
	return w
}
