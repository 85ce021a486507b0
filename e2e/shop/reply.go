package shop

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// Code is the stable code of a problem response.
type Code string

// The codes.
const (
	InvalidRequest  Code = "invalid_request"
	Unauthenticated Code = "unauthenticated"
	BadCode         Code = "bad_code"
	NotEligible     Code = "not_eligible"
	NotFound        Code = "not_found"
	NotStarted      Code = "not_started"
	Ended           Code = "ended"
	Paused          Code = "paused"
	SoldOutCode     Code = "sold_out"
	PriceChanged    Code = "price_changed"
	AddressRequired Code = "address_required"
	LimitReached    Code = "limit_reached"
	Conflict        Code = "conflict"
	TooLarge        Code = "too_large"
	RateLimited     Code = "rate_limited"
	Busy            Code = "busy"
)

func (c Code) status() int {
	switch c {
	case InvalidRequest:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case BadCode, NotEligible:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case RateLimited:
		return http.StatusTooManyRequests
	case Busy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusConflict
	}
}

// Problem is the body of a refusal.
type Problem struct {
	Code   Code   `json:"code"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	// Errors lists the mistakes of an import.
	Errors []RowError `json:"errors"`
}

// Response is an HTTP response, read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

func (r Response) succeeded() bool {
	return r.Status >= http.StatusOK && r.Status < http.StatusMultipleChoices
}

func (r Response) retryable() bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable
}

// NoValue is the Value of a Reply that is not decoded.
type NoValue struct{}

// Reply is the outcome of a request.
type Reply[T any] struct {
	Request string
	Response
	// Value is the body of a success, and Problem that of a refusal.
	Value   T
	Problem Problem
	// Err is set if no reply came, or if it could not be decoded.
	Err error
}

// Succeeded reports whether the status is 2xx.
func (r Reply[T]) Succeeded() bool { return r.Err == nil && r.succeeded() }

// Result returns the value of a success, and anything else as an error.
func (r Reply[T]) Result() (T, error) {
	if !r.Succeeded() {
		return r.Value, fmt.Errorf("%v, want success", r)
	}
	return r.Value, nil
}

// OK returns the value of a success, and ends the test on anything else.
func (r Reply[T]) OK(t testing.TB) T {
	t.Helper()
	value, err := r.Result()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// Refused fails the test unless the reply is a problem with this code and the code's status.
func (r Reply[T]) Refused(t testing.TB, code Code) Problem {
	t.Helper()
	if r.Problem.Code != code || r.Status != code.status() {
		t.Errorf("%v, want %d %s", r, code.status(), code)
	}
	return r.Problem
}

func (r Reply[T]) String() string {
	if r.Err != nil {
		return fmt.Sprintf("%.200s failed: %v", r.Request, r.Err)
	}
	return fmt.Sprintf("%.200s answered %d %.500s", r.Request, r.Status, strings.TrimSpace(string(r.Body)))
}

func (r *Reply[T]) decode() error {
	_, unwanted := any(r.Value).(NoValue)
	switch {
	case strings.HasPrefix(r.Header.Get("Content-Type"), "application/problem+json"):
		return json.Unmarshal(r.Body, &r.Problem)
	case r.succeeded() && !unwanted && len(r.Body) > 0:
		return json.Unmarshal(r.Body, &r.Value)
	default:
		return nil
	}
}
