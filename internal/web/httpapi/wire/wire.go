// Package wire holds what the HTTP server and its client must agree on, beyond
// the types of package api: header names, query strings and small bodies.
package wire

import (
	"strings"

	"github.com/flowledger/flowledger/api"
)

// MaxRequestBytes bounds the body of a request.
const MaxRequestBytes = 4 << 20

// Header names, in canonical form, so that they can index an http.Header.
const (
	Tenant         = "Flowledger-Tenant"
	User           = "Flowledger-User"
	Groups         = "Flowledger-Groups"
	Encoding       = "Flowledger-Encoding"
	Position       = "Flowledger-Position"
	Format         = "Flowledger-Format"
	IdempotencyKey = "Idempotency-Key"
	LastEventID    = "Last-Event-Id"
)

// Media types.
const (
	JSON        = "application/json"
	ProblemJSON = "application/problem+json"
	JSONLines   = "application/x-ndjson"
	EventStream = "text/event-stream"
	SVG         = "image/svg+xml"
	Bytes       = "application/octet-stream"
)

// None is a query or a body with nothing in it.
type None struct{}

// FormatQuery says how to read an uploaded file.
type FormatQuery struct {
	Format        string `query:"format"`
	ApproveReject bool   `query:"approveReject"`
	Listeners     bool   `query:"listeners"`
	// Map has one entry a line.
	Map string `query:"map"`
}

// QueryOf says how a file is to be read.
func QueryOf(file api.File) FormatQuery {
	return FormatQuery{file.Format, file.Import.ApproveReject, file.Import.Listeners, strings.Join(file.Import.Map, "\n")}
}

// File undoes QueryOf.
func (q FormatQuery) File(source []byte) api.File {
	entries := strings.FieldsFunc(q.Map, func(r rune) bool { return r == '\n' })
	options := api.Import{ApproveReject: q.ApproveReject, Listeners: q.Listeners, Map: entries}
	return api.File{Source: source, Format: q.Format, Import: options}
}

// SaveQuery says how to save an uploaded file.
type SaveQuery struct {
	FormatQuery
	Publish bool `query:"publish"`
}

// NameQuery names an uploaded file.
type NameQuery struct {
	Name string `query:"name"`
}

// VersionQuery picks a version of a definition.
type VersionQuery struct {
	Version api.Selector `query:"version"`
}

// DiffQuery picks two versions.
type DiffQuery struct {
	From api.Selector `query:"from"`
	To   api.Selector `query:"to"`
}

// ConsumerQuery says which callers to list.
type ConsumerQuery struct {
	api.Paging
	LateBound bool `query:"lateBound"`
}

// ForceQuery deletes even what is in use.
type ForceQuery struct {
	Force bool `query:"force"`
}

// Revert names the version to copy.
type Revert struct {
	Version int `json:"version"`
}

// StartPending answers the needs of the start node.
type StartPending struct {
	Choices api.Choices `json:"choices,omitzero"`
}

// Cancel says why an instance ends.
type Cancel struct {
	Comment string `json:"comment,omitempty"`
}

// RemoveVariables names variables.
type RemoveVariables struct {
	Names []string `json:"names"`
}

// BulkInstances names instances.
type BulkInstances struct {
	IDs []string `json:"ids"`
}

// AddSigner names one more person.
type AddSigner struct {
	User    string `json:"user"`
	Comment string `json:"comment,omitempty"`
}

// Needs is the answer to a pre-finish.
type Needs struct {
	Needs []api.Need `json:"needs"`
}

// Refusal is an RFC 9457 problem.
type Refusal struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	api.Error
}

// Event is an api.Event whose time always has six decimals, so that times sort as text.
type Event struct {
	At string `json:"at" format:"date-time"`
	api.Event
}

// EventOf puts an event in its form on the wire.
func EventOf(event api.Event) Event {
	return Event{At: event.At.UTC().Format("2006-01-02T15:04:05.000000Z"), Event: event}
}
