// Package problem is the one error type that crosses service boundaries: a stable code, and words that
// are safe to show to the caller.
package problem

import (
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// Error is a refusal. A gRPC handler may return it as it is, or wrapped.
type Error struct {
	Problem *pb.Problem
}

// New makes a refusal.
func New(code pb.Code, format string, args ...any) *Error {
	return &Error{&pb.Problem{Code: code, Detail: fmt.Sprintf(format, args...)}}
}

// Invalid refuses a request that is wrong in itself.
func Invalid(format string, args ...any) *Error {
	return New(pb.Code_CODE_INVALID_REQUEST, format, args...)
}

// NotFound refuses a request for a thing that does not exist, or is somebody else's.
func NotFound(thing string) *Error {
	return New(pb.Code_CODE_NOT_FOUND, "there is no such %s", thing)
}

// Conflict refuses a request that does not fit the present state.
func Conflict(format string, args ...any) *Error {
	return New(pb.Code_CODE_CONFLICT, format, args...)
}

// Busy refuses a request for now.
func Busy(format string, args ...any) *Error {
	return New(pb.Code_CODE_BUSY, format, args...)
}

func (e *Error) Error() string { return e.Problem.Detail }

// GRPCStatus carries the problem as a detail, under the nearest gRPC code.
func (e *Error) GRPCStatus() *status.Status {
	plain := status.New(grpcCode(e.Problem.Code), e.Problem.Detail)
	detailed, err := plain.WithDetails(e.Problem)
	if err != nil {
		return plain
	}
	return detailed
}

func grpcCode(code pb.Code) codes.Code {
	switch code {
	case pb.Code_CODE_INVALID_REQUEST, pb.Code_CODE_INVALID_FILE, pb.Code_CODE_TOO_LARGE:
		return codes.InvalidArgument
	case pb.Code_CODE_NOT_FOUND:
		return codes.NotFound
	case pb.Code_CODE_BUSY:
		return codes.Unavailable
	case pb.Code_CODE_INTERNAL:
		return codes.Internal
	default:
		return codes.FailedPrecondition
	}
}

// From finds the problem in an error, whether it was made here or came over gRPC. Any other error is a
// server or a service that did not answer, so it reads as busy and not deliberate. Its text stays out
// of the problem, as it may name hosts.
func From(err error) (problem *pb.Problem, deliberate bool) {
	if own, ok := errors.AsType[*Error](err); ok {
		return own.Problem, true
	}
	for _, detail := range status.Convert(err).Details() {
		if sent, ok := detail.(*pb.Problem); ok {
			return sent, true
		}
	}
	return &pb.Problem{Code: pb.Code_CODE_BUSY, Detail: "the system cannot answer just now; try again"}, false
}

// Is reports whether err is a problem with that code.
func Is(err error, code pb.Code) bool {
	if err == nil {
		return false
	}
	problem, _ := From(err)
	return problem.Code == code
}
