// Package commands is the engine's use cases, a file for each: load an
// aggregate, decide, append. Reads of one aggregate are here too, as is every
// check of rights, so that no adapter can forget one.
package commands

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"hash/maphash"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// Config is what an engine is made from.
type Config struct {
	Log   events.Log
	Views projections.Views
	// SharedLog and SharedViews mean that other nodes may write there too.
	SharedLog, SharedViews bool
	Clock                  Clock
	Logger                 *slog.Logger
	// RootToken opens everything. If it is empty, nothing does.
	RootToken  string
	CacheBytes int
	Validators []model.Validator
	Adapters
}

// Adapters are the parts that commands use and may not import.
type Adapters struct {
	ReadFile func(api.File) (format string, drafts []model.Draft, err error)
	Draw     func(*model.Model, instance.Path, []model.Problem) []byte
	Seal     func(context.Context, events.Log) (json.RawMessage, error)
	Verify   func(context.Context, events.Log, json.RawMessage) (api.Verdict, error)
	Backup   func(context.Context, events.Log, io.Writer) error
}

// Clock tells the time of events and timers.
type Clock interface {
	Now() time.Time
	// WakeAt calls wake, which is quick, once the time has come, unless stop is called first.
	WakeAt(at time.Time, wake func()) (stop func())
}

// Engine is one node. Everything in it can be made anew from the log.
type Engine struct {
	Config
	Feed       *feed.Feed
	ReadModels *projections.ReadModels
	// Followers are all that the router runs, for reports.
	Followers []feed.Follower

	definitions *repository[*definition.State]
	instances   *repository[*instance.State]
	packages    *repository[*packages.State]
	users       *repository[*directory.User]
	tokens      *repository[*directory.Token]
	models      cache[events.Stream, *compiled]
	// turns queues work that spans aggregates.
	turns locks

	// written and heard are the furthest positions that this node has written, and been told of by its feed.
	written, heard highWater
	rootHash       [sha256.Size]byte
	signIns        *signIns
	// leasing holds the jobs that a request on this node is trying to lease.
	leasing sync.Map

	seed maphash.Seed
	// These are shared by names that hash alike, which costs only a needless look.
	jobsChanged, workChanged [buckets]signal.Signal
	peopleChanges            [buckets]atomic.Uint64

	life       context.Context
	background sync.WaitGroup
}

const buckets = 256

// New makes an engine that lives until the context ends. Its feed and followers are the caller's to run.
func New(life context.Context, config Config) (*Engine, error) {
	head, err := config.Log.Head(life)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		Config: config, life: life, seed: maphash.MakeSeed(), rootHash: sha256.Sum256([]byte(config.RootToken)),
		signIns: newSignIns(),
	}
	e.written.raise(head)
	e.Feed = feed.New(config.Log, head, config.Logger, e.observe)
	e.ReadModels = projections.New(projections.Config{
		Log: config.Log, Views: config.Views, External: config.SharedViews, Graphs: e.graph,
		Logger: config.Logger,
	})

	share := config.CacheBytes / 16
	e.instances = newRepository(e, events.KindInstance, instance.New, 8*share)
	e.instances.done = (*instance.State).Ended
	e.definitions = newRepository(e, events.KindDefinition, definition.New, 2*share)
	e.packages = newRepository(e, events.KindPackage, packages.New, share/2)
	e.users = newRepository(e, events.KindUser, directory.NewUser, share)
	e.tokens = newRepository(e, events.KindToken, directory.NewToken, share/2)
	e.models = newCache(4*share, func(c *compiled) int { return c.weight })
	return e, nil
}

// Wait returns once the work that outlives its request has stopped, after the engine's life has ended.
func (e *Engine) Wait() { e.background.Wait() }

// observe wakes whoever waits for some events, and marks people as changed.
func (e *Engine) observe(batch []events.Event) {
	// Whoever is woken reads the views up to here.
	e.heard.raise(batch[len(batch)-1].Position)
	for i := range batch {
		event := &batch[i]
		switch f := event.Fact.(type) {
		case *events.JobOffered:
			e.jobSignal(event.Stream, f.Type).Notify()
		case *events.JobActivated:
			e.jobSignal(event.Stream, f.Type).Notify()
		case *events.JobFailed:
			e.jobSignal(event.Stream, f.Type).Notify()
		case *events.InstanceResumed:
			e.jobSignal(event.Stream, "").Notify()
		}
		if !event.Last {
			continue
		}
		switch tenant, kind, _ := event.Stream.Parts(); kind {
		case events.KindInstance:
			e.workChanged[e.bucket(tenant)].Notify()
		case events.KindUser, events.KindToken:
			e.peopleChanges[e.bucket(string(event.Stream))].Add(1)
		}
	}
}

func (e *Engine) bucket(name string) uint64 { return maphash.String(e.seed, name) % buckets }

// jobSignal is notified when the jobs of a type in a stream's tenant change; that for no type, when any may have.
func (e *Engine) jobSignal(in events.Stream, jobType string) *signal.Signal {
	tenant, _, _ := in.Parts()
	return &e.jobsChanged[(e.bucket(tenant)+e.bucket(jobType))%buckets]
}

// now is the time as the log keeps it.
func (e *Engine) now() time.Time { return e.Clock.Now().UTC().Truncate(time.Microsecond) }

// Seen is the furthest position that this node has written or heard of.
func (e *Engine) Seen() events.Position { return max(e.written.get(), e.heard.get()) }

// highWater is a position that only rises.
type highWater struct{ position atomic.Uint64 }

func (h *highWater) get() events.Position { return events.Position(h.position.Load()) }

func (h *highWater) raise(to events.Position) {
	for old := h.position.Load(); old < uint64(to) && !h.position.CompareAndSwap(old, uint64(to)); {
		old = h.position.Load()
	}
}
