package api

import (
	"net/http"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Code is the stable reason for a refusal.
type Code string

// The codes of a Problem.
const (
	CodeInvalidRequest  Code = "invalid_request"
	CodeUnauthenticated Code = "unauthenticated"
	CodeBadCode         Code = "bad_code"
	CodeNotEligible     Code = "not_eligible"
	CodeNotFound        Code = "not_found"
	CodeNotStarted      Code = "not_started"
	CodeEnded           Code = "ended"
	CodePaused          Code = "paused"
	CodeSoldOut         Code = "sold_out"
	CodePriceChanged    Code = "price_changed"
	CodeAddressRequired Code = "address_required"
	CodeLimitReached    Code = "limit_reached"
	CodeConflict        Code = "conflict"
	CodeTooLarge        Code = "too_large"
	CodeInvalidFile     Code = "invalid_file"
	CodeRateLimited     Code = "rate_limited"
	CodeInternal        Code = "internal"
	CodeBusy            Code = "busy"
)

// Status is the HTTP status that goes with the code.
func (c Code) Status() int {
	switch c {
	case CodeInvalidRequest:
		return http.StatusBadRequest
	case CodeUnauthenticated:
		return http.StatusUnauthorized
	case CodeBadCode, CodeNotEligible:
		return http.StatusForbidden
	case CodeNotFound:
		return http.StatusNotFound
	case CodeNotStarted, CodeEnded, CodePaused, CodeSoldOut, CodePriceChanged, CodeAddressRequired, CodeLimitReached, CodeConflict:
		return http.StatusConflict
	case CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case CodeInvalidFile:
		return http.StatusUnprocessableEntity
	case CodeRateLimited:
		return http.StatusTooManyRequests
	case CodeBusy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// ProblemType is the media type of a Problem.
const ProblemType = "application/problem+json"

// Problem is a refusal, as RFC 9457 has it. A client gets it as an error.
type Problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   Code   `json:"code"`
	Detail string `json:"detail"`
	// Errors lists the mistakes of an imported file.
	Errors []CellNote `json:"errors,omitempty"`
}

// CellNote is a mistake in an imported file.
type CellNote struct {
	// Row is the number that the spreadsheet shows, or 0 for the file as a whole.
	Row     int32  `json:"row"`
	Column  string `json:"column"`
	Message string `json:"message"`
}

// NewProblem converts a service's refusal.
func NewProblem(problem *pb.Problem) *Problem {
	code := Code(pb.Codes.Name(problem.Code))
	return &Problem{
		Type: "about:blank", Title: http.StatusText(code.Status()), Status: code.Status(), Code: code, Detail: problem.Detail,
		Errors: Map(problem.Errors, func(note *pb.CellNote) CellNote { return CellNote{note.Row, note.Column, note.Message} }),
	}
}

func (p *Problem) Error() string { return p.Detail + " (" + string(p.Code) + ")" }
