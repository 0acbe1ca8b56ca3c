package engine

import (
	connectionswrite "github.com/flowledger/flowledger/commands/connections"
	definitionswrite "github.com/flowledger/flowledger/commands/definitions"
	erasurewrite "github.com/flowledger/flowledger/commands/erasure"
	fileswrite "github.com/flowledger/flowledger/commands/files"
	instanceswrite "github.com/flowledger/flowledger/commands/instances"
	"github.com/flowledger/flowledger/commands/jobs"
	mailwrite "github.com/flowledger/flowledger/commands/mail"
	"github.com/flowledger/flowledger/commands/messages"
	"github.com/flowledger/flowledger/commands/operations"
	organisationwrite "github.com/flowledger/flowledger/commands/organisation"
	packageswrite "github.com/flowledger/flowledger/commands/packages"
	peoplewrite "github.com/flowledger/flowledger/commands/people"
	webhookswrite "github.com/flowledger/flowledger/commands/webhooks"
	workitemswrite "github.com/flowledger/flowledger/commands/workitems"
	"github.com/flowledger/flowledger/internal/base/sealed"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/queries/audit"
	"github.com/flowledger/flowledger/queries/connections"
	"github.com/flowledger/flowledger/queries/definitions"
	"github.com/flowledger/flowledger/queries/erasure"
	"github.com/flowledger/flowledger/queries/files"
	"github.com/flowledger/flowledger/queries/health"
	"github.com/flowledger/flowledger/queries/instances"
	"github.com/flowledger/flowledger/queries/mail"
	"github.com/flowledger/flowledger/queries/organisation"
	"github.com/flowledger/flowledger/queries/packages"
	"github.com/flowledger/flowledger/queries/people"
	"github.com/flowledger/flowledger/queries/reports"
	"github.com/flowledger/flowledger/queries/webhooks"
	"github.com/flowledger/flowledger/queries/workitems"
)

// session is everything that one caller can ask. Each method is that of an area's handler, so a new use case needs
// no line here, and a new area needs one.
type session struct {
	sealed.Mark
	engine *Engine
	caller *access.Caller

	definitionCommands
	packageCommands
	instanceCommands
	workItemCommands
	jobCommands
	messageCommands
	peopleCommands
	organisationCommands
	webhookCommands
	connectionCommands
	mailCommands
	operationCommands
	fileCommands
	erasureCommands

	definitionQueries
	packageQueries
	instanceQueries
	workItemQueries
	peopleQueries
	organisationQueries
	webhookQueries
	connectionQueries
	mailQueries
	auditQueries
	healthQueries
	reportQueries
	fileQueries
	erasureQueries
}

// Embedded types need names of their own.
type (
	definitionCommands   = definitionswrite.Handler
	packageCommands      = packageswrite.Handler
	instanceCommands     = instanceswrite.Handler
	workItemCommands     = workitemswrite.Handler
	jobCommands          = jobs.Handler
	messageCommands      = messages.Handler
	peopleCommands       = peoplewrite.Handler
	organisationCommands = organisationwrite.Handler
	webhookCommands      = webhookswrite.Handler
	connectionCommands   = connectionswrite.Handler
	mailCommands         = mailwrite.Handler
	operationCommands    = operations.Handler
	fileCommands         = fileswrite.Handler
	erasureCommands      = erasurewrite.Handler

	definitionQueries   = definitions.Handler
	packageQueries      = packages.Handler
	instanceQueries     = instances.Handler
	workItemQueries     = workitems.Handler
	peopleQueries       = people.Handler
	organisationQueries = organisation.Handler
	webhookQueries      = webhooks.Handler
	connectionQueries   = connections.Handler
	mailQueries         = mail.Handler
	auditQueries        = audit.Handler
	healthQueries       = health.Handler
	reportQueries       = reports.Handler
	fileQueries         = files.Handler
	erasureQueries      = erasure.Handler
)

var _ gate.Visitor = (*session)(nil)

func (e *Engine) sessionOf(caller *access.Caller) *session {
	caller.KnownUsers = e.knownUsers
	c, q := e.commands, e.queries
	return &session{
		engine: e, caller: caller,

		definitionCommands:   c.Definitions(caller),
		packageCommands:      c.Packages(caller),
		instanceCommands:     c.Instances(caller),
		workItemCommands:     c.WorkItems(caller),
		jobCommands:          c.Jobs(caller),
		messageCommands:      c.Messages(caller),
		peopleCommands:       c.People(caller),
		organisationCommands: c.Organisation(caller),
		webhookCommands:      c.Webhooks(caller),
		connectionCommands:   c.Connections(caller),
		mailCommands:         c.Mail(caller),
		operationCommands:    c.Operations(caller),
		fileCommands:         c.Files(caller),
		erasureCommands:      c.Erasure(caller),

		definitionQueries:   q.Definitions(caller),
		packageQueries:      q.Packages(caller),
		instanceQueries:     q.Instances(caller),
		workItemQueries:     q.WorkItems(caller),
		peopleQueries:       q.People(caller),
		organisationQueries: q.Organisation(caller),
		webhookQueries:      q.Webhooks(caller),
		connectionQueries:   q.Connections(caller),
		mailQueries:         q.Mail(caller),
		auditQueries:        q.Audit(caller),
		healthQueries:       q.Health(caller),
		reportQueries:       q.Reports(caller),
		fileQueries:         q.Files(caller),
		erasureQueries:      q.Erasure(caller),
	}
}

func (s *session) IsRoot() bool { return s.caller.Root }

func (s *session) Tenant() string { return s.caller.Tenant }

func (s *session) Position() string {
	return paging.FormatPosition(max(s.caller.Seen.Get(), s.engine.store.Written()))
}

func (s *session) WorkChanged() <-chan struct{} {
	return s.engine.commands.Signals.Instances(s.caller.Tenant).Next()
}
