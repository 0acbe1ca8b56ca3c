// Package letters decides who is told of a notice by mail, and what each of them may be told. It knows no language
// and no protocol.
package letters

import (
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/identity"
)

// Office reads what letters need, for any tenant.
type Office struct {
	Store  *repository.Store
	Views  *readmodels.ReadModels
	People *identity.Authenticator
}

// Kind is what a letter tells of.
type Kind int

// The kinds. Those up to Overdue ask their reader to act.
const (
	Opened Kind = iota + 1
	Passed
	// Added is for someone who was added as a signer.
	Added
	Reminded
	Overdue
	// Amend is a return to the starter, and Returned one to another step.
	Amend
	Returned
	Ended
	Copied
	Commented
)

// Letter holds only what its reader may see. People are given by name.
type Letter struct {
	Kind            Kind
	Address, Locale string
	// InstanceID is the request's. ItemID is set if the letter leads to a work item.
	InstanceID, ItemID string
	// Title is the request's name, and Process that of its definition.
	Title, Process, Starter string
	// Step is the task's name. For a return it is where that came from.
	Step string
	// Amendment is true if the step is the starter's amending of the request.
	Amendment bool
	// Actor is empty for the system, and For names the person whose delegate the reader is.
	Actor, For string
	DueAt      *time.Time
	// Status, Cause and Outcome say how a request ended.
	Status  api.Status
	Cause   api.CauseKind
	Outcome model.Outcome
	Remark  Remark
	Summary []Value
}

// Remark is what someone wrote, if anything.
type Remark struct {
	By, Text string
	// Files are the names of those that came with it.
	Files []string
}

// Value is a line of a request's summary.
type Value struct {
	api.SummaryField
	Field model.Field
}
