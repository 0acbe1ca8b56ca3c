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

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/subscribers"
)

// Engine is one running node. It is safe for concurrent use.
type Engine struct {
	core        *commands.Engine
	subscribers *subscribers.All
	router      *message.Router
	handler     func() http.Handler

	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	close   func() error
}

// Open opens the stores and starts the engine. Commands work as soon as it
// returns; queries wait until the read models have caught up, as [Engine.Ready] tells.
func Open(config Config) (*Engine, error) {
	if config.Data == "" && (config.Log == "" || config.Views == "") {
		return nil, errors.New("flowledger: set Config.Data to a folder for the embedded stores")
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	log, err := stores.OpenLog(context.Background(), config.Log, config.Data, config.Logger)
	if err != nil {
		return nil, err
	}
	views, err := stores.OpenViews(context.Background(), config.Views, config.Data, config.Logger)
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	return Start(config, log, views)
}

// Start runs an engine on open stores, which it closes when it ends or fails.
func Start(config Config, log events.Log, views projections.Views) (_ *Engine, err error) {
	e := &Engine{}
	e.life, e.end = context.WithCancel(context.Background())
	e.close = sync.OnceValue(func() error {
		e.stop()
		return errors.Join(views.Close(), log.Close())
	})
	defer func() {
		if err != nil {
			err = errors.Join(err, e.close())
		}
	}()
	e.core, err = commands.New(e.life, config.core(log, views))
	if err != nil {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	e.subscribers = subscribers.New(e.life, e.core)
	e.core.Followers = append(e.core.ReadModels.Followers(), e.subscribers.Followers()...)
	e.router, err = feed.NewRouter(e.core.Feed, e.core.Followers...)
	if err != nil {
		return nil, err
	}
	e.handler = sync.OnceValue(e.newHandler)

	e.running.Go(func() { e.core.Feed.Run(e.life) })
	e.running.Go(func() { e.subscribers.RunTimers(e.life) })
	e.running.Go(func() {
		if err := e.router.Run(e.life); err != nil {
			config.Logger.Error("the projectors and subscribers have stopped", "error", err)
		}
	})
	<-e.router.Running()
	if err := e.Register(e.life, "", config.Definitions...); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engine) stop() {
	e.end()
	e.running.Wait()
	if e.subscribers != nil {
		e.subscribers.Close()
		e.core.Wait()
	}
}

// Close stops the engine and closes its stores. Everything that was acknowledged is
// durable already. Stop serving [Engine.Handler] first. Calling it again does nothing.
func (e *Engine) Close() error { return e.close() }

// Admin gives all rights in a tenant, as the root token has them. An empty tenant means "default".
func (e *Engine) Admin(tenant string) api.Service { return e.core.Trusted(tenant, nil, nil) }

// As acts for a person, who need not be registered, with the role user. Their
// groups are those given and those that they are in now, so call it for each request.
func (e *Engine) As(tenant, user string, groups ...string) api.Service {
	return e.core.Trusted(tenant, &user, groups)
}

// Handler serves the HTTP API and the console. It expects to be mounted at the root.
func (e *Engine) Handler() http.Handler { return e.handler() }

// Ready says why the engine cannot serve everything at the moment, or gives nil.
func (e *Engine) Ready(ctx context.Context) error { return e.core.Ready(ctx) }

// Settle returns once everything that follows from the commands so far has
// happened: cascades, children, sent messages and timers that are due. It is
// for tests and scripts, and does not wait for workers.
func (e *Engine) Settle(ctx context.Context) error { return e.subscribers.Settle(ctx) }

// Gate admits callers by their credentials.
func (e *Engine) Gate() gate.Console { return e.core }
