package shop

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"
)

// Validation costs more than the request, so a crowd is sampled: the first exchanges of each
// operation and status are all checked, and after them one in so many.
const (
	checkFirst = 50
	checkOneIn = 100
)

// contract checks real exchanges against the OpenAPI document that the gateway serves.
type contract struct {
	router routers.Router
	// webhook is the request that a receiver of order events gets.
	webhook *routers.Route

	mu   sync.Mutex
	seen map[exchangeKind]int
}

type exchangeKind struct {
	operation *openapi3.Operation
	status    int
}

func loadContract(ctx context.Context, client *http.Client, base string) (*contract, error) {
	location, err := url.Parse(base + "/openapi.json")
	if err != nil {
		return nil, err
	}
	loader := &openapi3.Loader{Context: ctx, ReadFromURIFunc: openapi3.ReadFromHTTP(client)}
	document, err := loader.LoadFromURI(location)
	if err != nil {
		return nil, fmt.Errorf("load the OpenAPI document: %w", err)
	}
	if err := document.Validate(ctx); err != nil {
		return nil, fmt.Errorf("the OpenAPI document is invalid: %w", err)
	}
	// The document names the default ports, and a test's shop has others.
	document.Servers = nil
	for _, path := range document.Paths.Map() {
		path.Servers = nil
	}
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		return nil, fmt.Errorf("route the OpenAPI document: %w", err)
	}
	events := document.Webhooks["orderEvent"]
	webhook := &routers.Route{Spec: document, PathItem: events, Method: http.MethodPost, Operation: events.Post}
	return &contract{router: router, webhook: webhook, seen: map[exchangeKind]int{}}, nil
}

func (c *contract) check(request *http.Request, payload []byte, response Response) error {
	route, parameters, err := c.router.FindRoute(request)
	if err != nil {
		isAPI := strings.HasPrefix(strings.TrimPrefix(request.URL.Path, "/admin"), "/v1/")
		if isAPI && response.succeeded() && request.Method != http.MethodOptions {
			return err
		}
		return nil
	}
	if !c.sample(exchangeKind{route.Operation, response.Status}) {
		return nil
	}

	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(payload))
	options := &openapi3filter.Options{
		AuthenticationFunc:    openapi3filter.NoopAuthenticationFunc,
		IncludeResponseStatus: true,
		SkipSettingDefaults:   true,
		ExcludeRequestBody:    payload != nil && !isJSON(request.Header),
		ExcludeResponseBody:   !isJSON(response.Header),
	}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route, Options: options}
	// Tests send bad requests on purpose. Only one that was accepted has to fit the document.
	if response.succeeded() {
		if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
			return err
		}
	}
	output := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: response.Status, Header: response.Header, Options: options,
	}
	return openapi3filter.ValidateResponse(request.Context(), output.SetBodyBytes(response.Body))
}

// CheckWebhook checks a delivery, whose body has been read, against the OpenAPI document.
func (s *Shop) CheckWebhook(request *http.Request, body []byte) error {
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true}
	return openapi3filter.ValidateRequest(request.Context(), &openapi3filter.RequestValidationInput{Request: request, Route: s.contract.webhook, Options: options})
}

func (c *contract) sample(kind exchangeKind) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen[kind]++
	return c.seen[kind] <= checkFirst || c.seen[kind]%checkOneIn == 0
}

func isJSON(header http.Header) bool { return strings.Contains(header.Get("Content-Type"), "json") }
