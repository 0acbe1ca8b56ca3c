// Package engine wires the parts into one running node.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/changes"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/internal/formats/sheet"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries"
	"github.com/flowledger/flowledger/queries/health"
	"github.com/flowledger/flowledger/queries/identity"
	"github.com/flowledger/flowledger/subscribers"
)

// Engine is one running node. The root package documents its methods.
type Engine struct {
	store         *repository.Store
	views         *readmodels.ReadModels
	queries       *queries.Areas
	commands      *commands.Areas
	subscribers   *subscribers.All
	httpWorker    *subscribers.HTTPWorker
	outboxes      []*outbox.Outbox
	authenticator *identity.Authenticator
	handler       func() http.Handler

	knownUsers bool

	running sync.WaitGroup
	close   func() error
}

// Open opens the stores and starts an engine on them.
func Open(config Config) (*Engine, error) {
	if config.Data == "" && (config.Log == "" || config.Views == "") {
		return nil, errors.New("flowledger: set Config.Data to a folder for the embedded stores")
	}
	if err := errors.Join(config.SingleSignOn.Check(), config.Mail.Check()); err != nil {
		return nil, err
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	files, err := stores.OpenFiles(context.Background(), config.Files, config.Log, config.Data)
	if err != nil {
		return nil, err
	}
	config.FileStore = files
	log, err := stores.OpenLog(context.Background(), config.Log, config.Data, config.Logger)
	if err != nil {
		return nil, err
	}
	if config.SecretKey == "" {
		config.SecretKey, err = stores.SecretKey(config.Log, config.Data)
		if err != nil {
			return nil, errors.Join(err, log.Close())
		}
	}
	views, err := stores.OpenViews(context.Background(), config.Views, config.Data, config.Logger)
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	config.Index = stores.IndexURL(config.Index, config.Log, config.Data)
	config.IndexStore, err = stores.OpenIndex(context.Background(), config.Index, config.Data, config.Logger)
	if err != nil {
		return nil, errors.Join(err, views.Close(), log.Close())
	}
	return Start(config, log, views)
}

// Start runs an engine on open stores, which it closes when it ends or fails.
func Start(config Config, log events.Log, views projections.Views) (*Engine, error) {
	if config.IndexStore == nil {
		var err error
		config.IndexStore, err = stores.OpenIndex(context.Background(), stores.Memory, "", config.Logger)
		if err != nil {
			return nil, errors.Join(err, views.Close(), log.Close())
		}
	}
	e := &Engine{}
	ctx, end := context.WithCancel(context.Background())
	e.close = sync.OnceValue(func() error {
		if e.httpWorker != nil {
			e.httpWorker.Drain(cmp.Or(config.DrainTime, subscribers.DefaultDrainTime))
		}
		end()
		e.running.Wait()
		if e.commands != nil {
			e.commands.Background.Wait()
			e.store.Outbound.Close()
		}
		return errors.Join(config.IndexStore.Close(), views.Close(), log.Close())
	})
	if err := e.start(ctx, config, log, views); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e *Engine) start(ctx context.Context, config Config, log events.Log, views projections.Views) error {
	storeConfig, err := config.store(log)
	if err != nil {
		return err
	}
	store, err := repository.New(ctx, storeConfig)
	if err != nil {
		return fmt.Errorf("reading the log: %w", err)
	}
	e.store, e.views = store, readmodels.New(store, readmodels.Stores{
		Views: views, SharedViews: isShared(config.Views), Index: config.IndexStore, SharedIndex: isShared(config.Index),
	})
	e.queries = &queries.Areas{
		Store: store, Views: e.views, Rules: config.rules(), Draw: draw, WriteBPMN: bpmn.Write,
		Auditor:  auditor{store},
		NewSheet: sheet.New,
	}
	e.commands = &commands.Areas{
		Store: store, Views: e.views, Queries: e.queries, Signals: changes.NewSignals(),
		Budget: &spawn.Budget{Limit: cmp.Or(config.SpawnLimit, spawn.DefaultLimit)}, SignIns: config.signIns(views),
		ReadStaffList: sheet.Read,
	}
	e.commands.ReadDecisionTable, e.knownUsers = sheet.ReadValues, config.KnownUsers
	store.Feed.Observe(e.commands.Signals.Observe)
	e.authenticator = identity.NewAuthenticator(store, config.AdminToken)
	e.handler = sync.OnceValue(
		func() http.Handler { return config.TrustedProxies.Reveal(e.newHandler(config.SingleSignOn)) },
	)

	router, err := e.newRouter()
	if err != nil {
		return err
	}
	if err := e.startOutbox(config); err != nil {
		return err
	}
	e.httpWorker = subscribers.NewHTTPWorker(e.commands)
	e.running.Go(e.httpWorker.Run)
	e.running.Go(func() { e.subscribers.Run(store.Life) })
	e.running.Go(func() { store.Feed.Run(store.Life) })
	e.running.Go(func() {
		if err := router.Run(store.Life); err != nil {
			store.Logger.Error("the projectors and subscribers have stopped", "error", err)
		}
	})
	<-router.Running()
	return e.Register(store.Life, "", config.Definitions...)
}

// newRouter makes a Watermill router with a handler for each projector and subscriber.
func (e *Engine) newRouter() (*message.Router, error) {
	// Watermill would log every try. Failures are logged as they begin and end, and when work is parked.
	router, err := message.NewRouter(message.RouterConfig{CloseTimeout: 15 * time.Second}, watermill.NopLogger{})
	if err != nil {
		return nil, err
	}
	for _, projector := range e.views.Projectors {
		e.store.Feed.AddProjector(router, projector)
	}
	e.subscribers, err = subscribers.AddTo(e.store.Life, router, e.commands, e.Ready)
	if err != nil {
		return nil, fmt.Errorf("reading the subscribers' checkpoints: %w", err)
	}
	e.commands.Redo = e.subscribers.Redo
	return router, nil
}

// Close stops the engine and closes its stores.
func (e *Engine) Close() error { return e.close() }

// Done is closed when the engine is closed, or stops by itself.
func (e *Engine) Done() <-chan struct{} { return e.store.Life.Done() }

// Err says why the engine has stopped by itself, or gives nil.
func (e *Engine) Err() error { return e.store.Guard.Stopped() }

// Admin gives all rights in a tenant.
func (e *Engine) Admin(tenant string) api.Service { return e.sessionOf(e.authenticator.Root(tenant)) }

// As acts for a person.
func (e *Engine) As(tenant, user string, groups ...string) api.Service {
	return e.sessionOf(e.authenticator.Person(e.store.Life, tenant, user, groups))
}

// Handler serves the HTTP API and the console.
func (e *Engine) Handler() http.Handler { return e.handler() }

// Ready says why the engine cannot serve everything at the moment, or gives nil.
func (e *Engine) Ready(ctx context.Context) error { return health.Ready(ctx, e.store, e.views) }

// Settle returns once everything that follows from the commands so far has happened.
func (e *Engine) Settle(ctx context.Context) error { return e.subscribers.Settle(ctx) }
