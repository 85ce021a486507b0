package httpio

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"example.com/flashsale/pkg/settings"
)

// maxReplyBytes bounds what the gateway reads from the shop's login and from the challenge service.
const maxReplyBytes = 1 << 20

// CheckURL refuses a setting that is not a web address, naming the variable of its flag.
func CheckURL(flag, text string) error {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return fmt.Errorf("%s must be an https:// or http:// URL", settings.Variable(flag))
	}
	return nil
}

// Fetch sends a request to another party and decodes its answer, which must be 200 with JSON.
func Fetch[Reply any](client *http.Client, request *http.Request, into *Reply) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(into); err != nil {
		return fmt.Errorf("read the answer of %s: %w", request.URL.Host, err)
	}
	return nil
}
