// Package commands is the engine's writes: a folder for each area, and in it a file for each use case. A use case
// checks the caller's rights, lets an aggregate decide, and appends what it decided.
//
// It is part of the engine's insides: the promise to programs covers neither it nor the packages below it.
package commands

import (
	"sync"
	"sync/atomic"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/commands/calls"
	"github.com/flowledger/flowledger/commands/connections"
	"github.com/flowledger/flowledger/commands/definitions"
	"github.com/flowledger/flowledger/commands/erasure"
	"github.com/flowledger/flowledger/commands/executor"
	"github.com/flowledger/flowledger/commands/files"
	"github.com/flowledger/flowledger/commands/instances"
	"github.com/flowledger/flowledger/commands/jobs"
	"github.com/flowledger/flowledger/commands/mail"
	"github.com/flowledger/flowledger/commands/messages"
	"github.com/flowledger/flowledger/commands/operations"
	"github.com/flowledger/flowledger/commands/organisation"
	"github.com/flowledger/flowledger/commands/packages"
	"github.com/flowledger/flowledger/commands/people"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/commands/timers"
	"github.com/flowledger/flowledger/commands/webhooks"
	"github.com/flowledger/flowledger/commands/workitems"
	"github.com/flowledger/flowledger/internal/base/locks"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/changes"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries"
)

// Areas holds what the commands of one node share, and gives each area's handler for a caller.
type Areas struct {
	Store   *repository.Store
	Views   *readmodels.ReadModels
	Queries *queries.Areas
	Signals *changes.Signals
	Budget  *spawn.Budget
	SignIns *passwords.Throttle
	// ReadStaffList is an adapter, which the core may not import.
	ReadStaffList values.ReadSheet
	// Redo runs a subscriber's work again. It is set once there are subscribers.
	Redo operations.Redo
	// AwaitErasures is set then too.
	AwaitErasures erasure.Await
	// ReadDecisionTable is an adapter, which the core may not import.
	ReadDecisionTable values.ReadSheet
	// TryMail is an adapter too, and nil if the node sends no mail.
	TryMail mail.Try
	// TryWebhook is an adapter too.
	TryWebhook webhooks.Try

	// Incidents counts those that this node has raised.
	Incidents atomic.Uint64
	// Requests counts those that it has made for http nodes.
	Requests connections.Counts
	// Background holds the work that outlives its request. It stops when the store's life ends.
	Background sync.WaitGroup
	// locks queues work that spans aggregates.
	locks   locks.Table
	leasing sync.Map
	recent  executor.Recent
}

// Executor sends commands to instances.
func (a *Areas) Executor(caller *access.Caller) executor.Executor {
	return executor.Executor{
		Caller: caller, Store: a.Store, Gate: a.Queries.Gate(caller), Environment: a.Queries.Environment(caller),
		Signals: a.Signals, Incidents: &a.Incidents, Recent: &a.recent,
	}
}

// Definitions changes definitions.
func (a *Areas) Definitions(caller *access.Caller) definitions.Handler {
	return definitions.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Checker: a.Queries.Checker(caller),
		Locks: &a.locks, Background: &a.Background,
	}
}

// Packages changes packages.
func (a *Areas) Packages(caller *access.Caller) packages.Handler {
	return packages.Handler{Caller: caller, Store: a.Store}
}

// Instances starts, controls and deletes instances.
func (a *Areas) Instances(caller *access.Caller) instances.Handler {
	return instances.Handler{Caller: caller, Store: a.Store, Views: a.Views, Executor: a.Executor(caller)}
}

// WorkItems does what people do to their items.
func (a *Areas) WorkItems(caller *access.Caller) workitems.Handler {
	return workitems.Handler{Caller: caller, Store: a.Store, Executor: a.Executor(caller)}
}

// Jobs does what workers do.
func (a *Areas) Jobs(caller *access.Caller) jobs.Handler {
	return jobs.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Executor: a.Executor(caller), Leasing: &a.leasing,
	}
}

// Messages delivers messages.
func (a *Areas) Messages(caller *access.Caller) messages.Handler {
	return messages.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Executor: a.Executor(caller),
		Locks: &a.locks, Budget: a.Budget,
	}
}

// Calls carries news between parents and children. Only subscribers use it.
func (a *Areas) Calls(caller *access.Caller) calls.Handler {
	return calls.Handler{Caller: caller, Store: a.Store, Executor: a.Executor(caller), Budget: a.Budget}
}

// Timers fires what is due. Only subscribers use it.
func (a *Areas) Timers(caller *access.Caller) timers.Handler {
	return timers.Handler{Executor: a.Executor(caller)}
}

// People changes users and tokens.
func (a *Areas) People(caller *access.Caller) people.Handler {
	return people.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, SignIns: a.SignIns, Locks: &a.locks,
		ReadSheet: a.ReadStaffList,
	}
}

// Organisation changes delegations, calendars and decision tables, and hands work over.
func (a *Areas) Organisation(caller *access.Caller) organisation.Handler {
	return organisation.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Executor: a.Executor(caller), People: a.People(caller),
		ReadTable: a.ReadDecisionTable,
	}
}

// Webhooks changes and tests webhooks.
func (a *Areas) Webhooks(caller *access.Caller) webhooks.Handler {
	return webhooks.Handler{
		Caller: caller, Store: a.Store, Reads: a.Queries.Webhooks(caller), Outbox: outbox.Records{Store: a.Store},
		Try: a.TryWebhook,
	}
}

// Connections changes connections, and makes requests through them.
func (a *Areas) Connections(caller *access.Caller) connections.Handler {
	return connections.Handler{Caller: caller, Store: a.Store, Counts: &a.Requests}
}

// Mail tests mail, and has it sent again.
func (a *Areas) Mail(caller *access.Caller) mail.Handler {
	return mail.Handler{Caller: caller, Store: a.Store, Try: a.TryMail}
}

// Files stores and removes uploads.
func (a *Areas) Files(caller *access.Caller) files.Handler {
	return files.Handler{Caller: caller, Store: a.Store}
}

// Erasure erases instances and people, and sets holds and retentions.
func (a *Areas) Erasure(caller *access.Caller) erasure.Handler {
	return erasure.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Executor: a.Executor(caller), Await: a.AwaitErasures,
	}
}

// Operations rebuilds the read models, and looks after parked work.
func (a *Areas) Operations(caller *access.Caller) operations.Handler {
	return operations.Handler{Caller: caller, Store: a.Store, Views: a.Views, Redo: a.Redo}
}
