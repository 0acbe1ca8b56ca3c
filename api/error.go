package api

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/flowledger/flowledger/model"
)

// Code is the stable name of a refusal. It is an error itself, so that
// errors.Is(err, api.NotFound) tells refusals apart.
type Code string

// The refusals.
const (
	Malformed         Code = "malformed"
	Unauthenticated   Code = "unauthenticated"
	Forbidden         Code = "forbidden"
	NotFound          Code = "not_found"
	AlreadyExists     Code = "already_exists"
	DuplicateSigner   Code = "duplicate_signer"
	InUse             Code = "in_use"
	LeaseLost         Code = "lease_lost"
	NotPublished      Code = "not_published"
	NotStartable      Code = "not_startable"
	OnHold            Code = "on_hold"
	Suspended         Code = "suspended"
	WrongState        Code = "wrong_state"
	Stale             Code = "stale"
	TooLarge          Code = "too_large"
	ChoicesRequired   Code = "choices_required"
	InvalidDefinition Code = "invalid_definition"
	InvalidInput      Code = "invalid_input"
	InvalidRequest    Code = "invalid_request"
	UnknownFormat     Code = "unknown_format"
	UnmappedNodes     Code = "unmapped_nodes"
	TooManyRequests   Code = "too_many_requests"
	Internal          Code = "internal"
	// Unavailable means that a store did not answer. A command may or may not
	// have taken effect: repeat it with the same idempotency key.
	Unavailable Code = "unavailable"
)

func (c Code) Error() string { return string(c) }

// Status is the HTTP status that goes with the code.
func (c Code) Status() int {
	switch c {
	case Malformed:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case AlreadyExists, DuplicateSigner, InUse, LeaseLost, NotPublished, NotStartable, OnHold, Suspended, WrongState:
		return http.StatusConflict
	case Stale:
		return http.StatusPreconditionFailed
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case ChoicesRequired, InvalidDefinition, InvalidInput, InvalidRequest, UnknownFormat, UnmappedNodes:
		return http.StatusUnprocessableEntity
	case TooManyRequests:
		return http.StatusTooManyRequests
	case Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Errorf makes a refusal with this code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Detail: fmt.Sprintf(format, args...)}
}

// Error is a refusal. Unless its code is Unavailable or Internal, nothing was written.
type Error struct {
	Code Code `json:"code"`
	// Detail names the cause and, where there is one, the cure.
	Detail string `json:"detail"`
	// Field is the first input or form field at fault, and Errors are all the faults, with InvalidInput.
	Field  string       `json:"field,omitempty"`
	Errors []FieldError `json:"errors,omitempty"`
	// Problems come with InvalidDefinition, and with Malformed for a file.
	Problems []model.Problem `json:"problems,omitempty"`
	// Needs come with ChoicesRequired.
	Needs []Need `json:"needs,omitempty"`
	// Nodes come with UnmappedNodes.
	Nodes []string `json:"nodes,omitempty"`
}

func (e *Error) Error() string { return e.Detail }

// Unwrap gives the code.
func (e *Error) Unwrap() error { return e.Code }

// CodeOf is the code of a refusal, Internal for any other error, and empty for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if code, ok := errors.AsType[Code](err); ok {
		return code
	}
	return Internal
}
