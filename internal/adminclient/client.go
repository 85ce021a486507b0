// Package adminclient calls the admin API. A refusal comes back as an *api.Problem.
package adminclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"example.com/flashsale/internal/api"
	"example.com/flashsale/pkg/paging"
)

// Client calls one shop as one admin.
type Client struct {
	base, token string
	http        *http.Client
}

// New makes a client for the admin port at baseURL, such as http://127.0.0.1:8081.
func New(baseURL, token string) *Client {
	// Following a redirect would turn a POST into a GET, and report a change that was never made.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{strings.TrimRight(baseURL, "/") + "/admin/v1", token, &http.Client{CheckRedirect: stay}}
}

type request struct {
	method, path string
	query        url.Values
	header       http.Header
	body         io.Reader
}

func get(path string, query url.Values) request {
	return request{method: http.MethodGet, path: path, query: query}
}

func withJSON[Body any](method, path string, body Body) request {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err) // the type is wrong, whatever its value
	}
	return request{method: method, path: path, header: http.Header{"Content-Type": {"application/json"}}, body: bytes.NewReader(encoded)}
}

// send gives the body of a successful answer, which the caller closes.
func (c *Client) send(ctx context.Context, r request) (io.ReadCloser, error) {
	target := c.base + r.path
	if len(r.query) > 0 {
		target += "?" + r.query.Encode()
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, target, r.body)
	if err != nil {
		return nil, err
	}
	maps.Copy(outgoing.Header, r.header)
	outgoing.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.http.Do(outgoing)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var refusal api.Problem
	if json.NewDecoder(response.Body).Decode(&refusal) != nil || refusal.Code == "" {
		return nil, fmt.Errorf("%s answered %q, which is not an answer of the admin API", outgoing.URL.Redacted(), response.Status)
	}
	return nil, &refusal
}

func fetch[Answer any](ctx context.Context, c *Client, r request) (answer Answer, err error) {
	body, err := c.send(ctx, r)
	if err != nil {
		return answer, err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(&answer); err != nil {
		return answer, fmt.Errorf("read the answer to %s %s: %w", r.method, r.path, err)
	}
	return answer, nil
}

// download copies an answer as it arrives. It fails for one that was cut off.
func (c *Client) download(ctx context.Context, r request, to io.Writer) error {
	body, err := c.send(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.Copy(to, body); err != nil {
		return fmt.Errorf("the download is incomplete: %w", err)
	}
	return nil
}

// walk goes through a list page by page, for as long as its caller wants more. An error comes last.
func walk[Item any](ctx context.Context, c *Client, path string, filters url.Values) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		query := url.Values{"limit": {strconv.Itoa(paging.MaxLimit)}}
		maps.Copy(query, filters)
		for {
			page, err := fetch[api.List[Item]](ctx, c, get(path, query))
			if err != nil {
				yield(*new(Item), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if page.NextCursor == "" {
				return
			}
			query.Set("cursor", page.NextCursor)
		}
	}
}

// values makes a query of the entries that are not empty.
func values(entries map[string]string) url.Values {
	query := url.Values{}
	for name, value := range entries {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}
