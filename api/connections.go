package api

import (
	"context"
	"time"
)

// Only admins may use these.
type connections interface {
	// PutConnection creates or replaces what http nodes call under an id.
	PutConnection(ctx context.Context, id string, connection PutConnection) (Connection, error)
	// DeleteConnection removes one. Requests that need it become incidents.
	DeleteConnection(ctx context.Context, id string) error
	Connection(ctx context.Context, id string) (Connection, error)
	Connections(ctx context.Context, paging Paging) (Page[Connection], error)
	// TestConnection sends a GET to its URL, with its headers. However that goes, it is no refusal.
	TestConnection(ctx context.Context, id string) (ConnectionCall, error)
	// ConnectionCalls lists the last 50 attempts that instances made through it, newest first.
	ConnectionCalls(ctx context.Context, id string, paging Paging) (Page[ConnectionCall], error)
}

// PutConnection says where another system is, and how to get in.
type PutConnection struct {
	// URL is what the paths of http nodes are added to. Its host must be on the server's outbound list.
	URL string `json:"url"`
	// Headers go with every request, and their values are secrets. An empty value keeps the one that is stored,
	// provided that the URL's scheme, host and port stay the same.
	Headers map[string]string `json:"headers,omitempty"`
	// IfMatch, if set, is the ETag that the connection must have: "0" for one that must not exist yet.
	IfMatch string `json:"-"`
}

// Connection is a stored [PutConnection].
type Connection struct {
	ID  string `json:"id"`
	URL string `json:"url"`
	// Headers has the names, each with an empty value.
	Headers map[string]string `json:"headers"`
	ETag    string            `json:"etag"`
}

// ConnectionCall is one request through a connection.
type ConnectionCall struct {
	At time.Time `json:"at"`
	// InstanceID and Node are empty for a test.
	InstanceID string `json:"instanceId,omitempty"`
	Node       string `json:"node,omitempty"`
	Method     string `json:"method"`
	// Status is zero if no answer came, and Error says why there was none to use.
	Status int    `json:"status"`
	Error  string `json:"error,omitempty"`
	Millis int    `json:"millis"`
}
