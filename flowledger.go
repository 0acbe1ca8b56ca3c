// Package flowledger is an event-sourced workflow and approval engine. [Open]
// runs one inside your program; the flowledger command is one such program.
//
// Commands and queries are those of [api.Service], which the HTTP client offers too.
package flowledger

import (
	"context"
	"net/http"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/outside/mail"
	"github.com/flowledger/flowledger/internal/web/sso"
)

// Engine is one running node. It is safe for concurrent use.
type Engine struct{ node *engine.Engine }

// Open opens the stores and starts the engine. Commands work as soon as it
// returns; queries wait until the read models have caught up, as [Engine.Ready] tells.
func Open(config Config) (*Engine, error) {
	node, err := engine.Open(engine.Config{
		Data: config.Data, Log: config.Log, Views: config.Views, Index: config.Index, AdminToken: config.AdminToken,
		Files: config.Files, MaxFileBytes: config.MaxFileBytes,
		CacheMiB: config.CacheMiB, Logger: config.Logger, Clock: config.Clock, TrustedProxies: config.TrustedProxies,
		Definitions: config.Definitions, Validators: config.Validators, Materializers: config.Materializers,
		KnownUsers: config.KnownUsers, SingleSignOn: sso.Config(config.SingleSignOn),
		Outbound: config.Outbound, SecretKey: config.SecretKey, Mail: mail.Config(config.Mail),
	})
	if err != nil {
		return nil, err
	}
	return &Engine{node}, nil
}

// Close stops the engine and closes its stores. Everything that was acknowledged is
// durable already. Stop serving [Engine.Handler] first. It waits up to ten seconds for
// the answers to http nodes. Calling it again does nothing.
func (e *Engine) Close() error { return e.node.Close() }

// Done is closed when the engine is closed, or stops by itself. It does that when a later release, on another node,
// has raised the log to a format that this one cannot read. It then writes nothing more, and must still be closed.
func (e *Engine) Done() <-chan struct{} { return e.node.Done() }

// Err says why the engine has stopped by itself, and is nil otherwise.
func (e *Engine) Err() error { return e.node.Err() }

// Admin gives all rights in a tenant, as the root token has them. An empty tenant means "default".
func (e *Engine) Admin(tenant string) api.Service { return e.node.Admin(tenant) }

// As acts for a person, who need not be registered, with the role user. Their
// groups are those given and those that they are in now, so call it for each request.
func (e *Engine) As(tenant, user string, groups ...string) api.Service {
	return e.node.As(tenant, user, groups...)
}

// Handler serves the HTTP API and the console. It expects to be mounted at the root.
func (e *Engine) Handler() http.Handler { return e.node.Handler() }

// Ready says why the engine cannot serve everything at the moment, or gives nil.
func (e *Engine) Ready(ctx context.Context) error { return e.node.Ready(ctx) }

// Settle returns once everything that follows from the commands so far has
// happened: cascades, children, sent messages and timers that are due. It is
// for tests and scripts, and does not wait for workers.
func (e *Engine) Settle(ctx context.Context) error { return e.node.Settle(ctx) }

// Register publishes definitions written in Go, in the order given, and runs
// their handlers until the engine closes. One whose model has not changed gets no new version.
func (e *Engine) Register(ctx context.Context, tenant string, definitions ...flow.Definition) error {
	return e.node.Register(ctx, tenant, definitions...)
}

// Work does a tenant's jobs of one type in this process until the engine closes.
// A job may come again after a crash, and the handler may run for several at once.
func (e *Engine) Work(tenant, jobType string, handler api.JobHandler) {
	e.node.Work(tenant, jobType, handler)
}

// Subscriber offers a tenant's events to Watermill: in order, one at a time, at
// least once. A message's UUID is the event's id, its payload an [api.Event] as
// JSON, and its metadata hold "type", "stream" and "position".
//
// The topic is a name of your choice. Each starts at the beginning of the log,
// and goes on after the last acknowledged event when it is subscribed to again,
// also after a restart. Subscribe to a name on one node only.
//
// A message that is nacked comes again. That, and any failure to read the log, is logged, and shows in the node's
// health and metrics.
func (e *Engine) Subscriber(tenant string) message.Subscriber { return e.node.Subscriber(tenant) }
