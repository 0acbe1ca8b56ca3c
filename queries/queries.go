// Package queries is the engine's reads: a folder for each area, and in it a file for each question. The folder
// visibility is the one place that decides who sees what of an instance.
//
// It is part of the engine's insides: the promise to programs covers neither it nor the packages below it.
package queries

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/audit"
	"github.com/flowledger/flowledger/queries/connections"
	"github.com/flowledger/flowledger/queries/definitions"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/erasure"
	"github.com/flowledger/flowledger/queries/files"
	"github.com/flowledger/flowledger/queries/health"
	"github.com/flowledger/flowledger/queries/instances"
	"github.com/flowledger/flowledger/queries/mail"
	"github.com/flowledger/flowledger/queries/organisation"
	"github.com/flowledger/flowledger/queries/packages"
	"github.com/flowledger/flowledger/queries/people"
	"github.com/flowledger/flowledger/queries/reports"
	"github.com/flowledger/flowledger/queries/validation"
	"github.com/flowledger/flowledger/queries/visibility"
	"github.com/flowledger/flowledger/queries/webhooks"
	"github.com/flowledger/flowledger/queries/workitems"
)

// Areas holds what the queries of one node share, and gives each area's handler for a caller.
type Areas struct {
	Store *repository.Store
	Views *readmodels.ReadModels
	Rules validation.Rules
	// Draw, WriteBPMN, Auditor and NewSheet are adapters, which the core may not import.
	Draw      visibility.Draw
	WriteBPMN func(*model.Model) (api.BPMN, error)
	Auditor   audit.Auditor
	NewSheet  reports.NewSheet
	// MailIsOn means that this node has a mail server.
	MailIsOn bool
}

// Gate decides what the caller sees of instances.
func (a *Areas) Gate(caller *access.Caller) visibility.Gate {
	return visibility.Gate{Caller: caller, Store: a.Store, Views: a.Views}
}

// Environment gives decisions what they may know of the world.
func (a *Areas) Environment(caller *access.Caller) environment.Source {
	return environment.Source{Caller: caller, Store: a.Store, Views: a.Views}
}

// Checker finds what is wrong with models.
func (a *Areas) Checker(caller *access.Caller) validation.Checker {
	return validation.Checker{Caller: caller, Store: a.Store, Rules: &a.Rules}
}

// Definitions reads definitions.
func (a *Areas) Definitions(caller *access.Caller) definitions.Handler {
	return definitions.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Checker: a.Checker(caller),
		Environment: a.Environment(caller), Draw: a.Draw, WriteBPMN: a.WriteBPMN,
	}
}

// Packages reads packages.
func (a *Areas) Packages(caller *access.Caller) packages.Handler {
	return packages.Handler{Caller: caller, Store: a.Store, Views: a.Views}
}

// Instances reads instances.
func (a *Areas) Instances(caller *access.Caller) instances.Handler {
	return instances.Handler{
		Gate: a.Gate(caller), Draw: a.Draw, Environment: a.Environment(caller), Checker: a.Checker(caller),
	}
}

// WorkItems reads work items.
func (a *Areas) WorkItems(caller *access.Caller) workitems.Handler {
	return workitems.Handler{Caller: caller, Gate: a.Gate(caller), Environment: a.Environment(caller)}
}

// People reads users and tokens.
func (a *Areas) People(caller *access.Caller) people.Handler {
	return people.Handler{Caller: caller, Store: a.Store, Views: a.Views}
}

// Organisation reads delegations, calendars and decision tables.
func (a *Areas) Organisation(caller *access.Caller) organisation.Handler {
	return organisation.Handler{Caller: caller, Store: a.Store, Views: a.Views}
}

// Webhooks reads webhooks and their deliveries.
func (a *Areas) Webhooks(caller *access.Caller) webhooks.Handler {
	return webhooks.Handler{Caller: caller, Store: a.Store}
}

// Connections reads connections.
func (a *Areas) Connections(caller *access.Caller) connections.Handler {
	return connections.Handler{Caller: caller, Store: a.Store, Views: a.Views}
}

// Mail reads how mail is doing.
func (a *Areas) Mail(caller *access.Caller) mail.Handler {
	return mail.Handler{Caller: caller, Outbox: outbox.Records{Store: a.Store}, On: a.MailIsOn}
}

// Files reads uploaded files.
func (a *Areas) Files(caller *access.Caller) files.Handler {
	return files.Handler{Caller: caller, Store: a.Store, Gate: a.Gate(caller)}
}

// Audit reads the log itself.
func (a *Areas) Audit(caller *access.Caller) audit.Handler {
	return audit.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Gate: a.Gate(caller), Checker: a.Checker(caller),
		Environment: a.Environment(caller), Auditor: a.Auditor,
	}
}

// Erasure reads holds, retentions and what is held about a person.
func (a *Areas) Erasure(caller *access.Caller) erasure.Handler {
	return erasure.Handler{
		Caller: caller, Store: a.Store, Views: a.Views, Gate: a.Gate(caller), Requests: a.Instances(caller),
	}
}

// Health reads how well the node does.
func (a *Areas) Health(caller *access.Caller) health.Handler {
	return health.Handler{Caller: caller, Store: a.Store, Views: a.Views}
}

// Reports counts, sums and exports.
func (a *Areas) Reports(caller *access.Caller) reports.Handler {
	return reports.Handler{Gate: a.Gate(caller), NewSheet: a.NewSheet}
}
