// Package api is the vocabulary of Flowledger: its commands and queries, what
// they take and give, and how they refuse. An embedded engine and the HTTP
// client both offer it as a [Service], so a program can move between the two.
//
// Structs gain fields over time; write their literals with field names.
package api

import "github.com/flowledger/flowledger/internal/base/sealed"

// Service is everything that one caller can ask of one tenant. A command
// returns once its events are durable, and later calls see it. Refusals are
// of type *[Error]. It is safe for concurrent use.
//
// It gains methods over time. To fake it in a test, embed it in a struct.
type Service interface {
	definitions
	packages
	instances
	workItems
	forms
	jobs
	people
	organisation
	connections
	mail
	audit
	erasure
	parked
	webhooks
	lists
	files
	sealed.Interface
}
