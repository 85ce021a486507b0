package shop

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// idleConnections is above any crowd's concurrency, so that a crowd does not use up the local ports.
const idleConnections = 1024

// Client sends requests to one port of one gateway. It is a value: With returns a changed copy.
type Client struct {
	shop    *Shop
	admin   bool
	gateway int
	header  http.Header
	noRetry bool
}

// CallOption changes how a Shopper or an Admin sends its requests.
type CallOption func(*Client)

// Via sends requests to gateway n, counted from 0 and around the gateways that there are.
func Via(n int) CallOption { return func(c *Client) { c.gateway = n } }

// Header sends a header; an empty value removes it.
func Header(name, value string) CallOption {
	return func(c *Client) {
		c.header.Del(name)
		if value != "" {
			c.header.Set(name, value)
		}
	}
}

// Bearer sends another token.
func Bearer(token string) CallOption { return Header("Authorization", "Bearer "+token) }

// NoRetry returns rate_limited and busy answers, which are otherwise retried for Patience.
func NoRetry() CallOption { return func(c *Client) { c.noRetry = true } }

func (c Client) with(options ...CallOption) Client {
	c.header = c.header.Clone()
	if c.header == nil {
		c.header = http.Header{}
	}
	for _, option := range options {
		option(&c)
	}
	return c
}

// Do is Call for a reply whose body is not JSON, or does not matter.
func (c Client) Do(method, path string, body any) Reply[NoValue] {
	return Call[NoValue](c, method, path, body)
}

// Call sends any request and decodes a successful reply into T. A []byte body is sent as it is, and
// any other but nil as JSON.
func Call[T any](c Client, method, path string, body any) Reply[T] {
	reply := Reply[T]{Request: method + " " + path}
	payload, err := encode(body)
	if err != nil {
		reply.Err = err
		return reply
	}
	deadline := time.Now().Add(Patience)
	for {
		reply.Response, reply.Err = c.send(method, path, payload)
		if reply.Err != nil {
			return reply
		}
		if c.noRetry || !reply.retryable() || time.Now().After(deadline) {
			reply.Err = reply.decode()
			return reply
		}
		time.Sleep(pollInterval)
	}
}

func encode(body any) ([]byte, error) {
	switch body := body.(type) {
	case nil:
		return nil, nil
	case []byte:
		return body, nil
	default:
		return json.Marshal(body)
	}
}

func (c Client) send(method, path string, payload []byte) (Response, error) {
	request, err := http.NewRequestWithContext(context.Background(), method, c.baseURL()+path, bytes.NewReader(payload))
	if err != nil {
		return Response{}, err
	}
	request.Header = c.with().header
	if payload != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.shop.http.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return Response{}, err
	}
	got := Response{Status: response.StatusCode, Header: response.Header, Body: body}
	if err := c.shop.contract.check(request, payload, got); err != nil {
		c.shop.t.Errorf("%s %s with the reply %d departs from the OpenAPI document: %v", method, path, got.Status, err)
	}
	return got, nil
}

func (c Client) baseURL() string {
	gateways := c.shop.Nodes(Gateway)
	gateway := gateways[c.gateway%len(gateways)]
	if c.admin {
		return gateway.AdminURL()
	}
	return gateway.ShopURL()
}

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: idleConnections, IdleConnTimeout: 10 * time.Second},
		Timeout:       Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
