// Package repository loads aggregates from the log, caches them, and appends what they decide.
package repository

import (
	"context"
	"hash/maphash"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/flowledger/flowledger/aggregates/addressees"
	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/delegations"
	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/hold"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/outboxorders"
	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/aggregates/parked"
	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/internal/core/format"
	"github.com/flowledger/flowledger/internal/core/outbound"
	"github.com/flowledger/flowledger/internal/core/secrets"
)

// Config is what a store is made from.
type Config struct {
	Log events.Log
	// SharedLog means that other nodes may write there too.
	SharedLog  bool
	Clock      Clock
	Logger     *slog.Logger
	CacheBytes int
	// Files holds the bytes of uploads.
	Files *blobs.Files
	// Secrets seals those of webhooks and connections, and Outbound calls them.
	Secrets  *secrets.Key
	Outbound *outbound.Client
}

// Clock tells the time of events and timers.
type Clock interface {
	Now() time.Time
	// WakeAt calls wake, which is quick, once the time has come, unless stop is called first.
	WakeAt(at time.Time, wake func()) (stop func())
}

// Store is one node's hold on the log. Everything in it can be made anew from there.
type Store struct {
	Config
	// Life ends when the node closes, or when the guard stops it.
	Life  context.Context
	Guard *format.Guard
	// Feed is the caller's to run.
	Feed *feed.Feed

	Definitions *Repository[*definition.State]
	Instances   *Repository[*instance.State]
	Packages    *Repository[*packages.State]
	Users       *Repository[*directory.User]
	Departments *Repository[*directory.Department]
	Groups      *Repository[*directory.Group]
	Tokens      *Repository[*directory.Token]
	Delegations *Repository[*delegations.State]
	Calendars   *Repository[*calendar.State]
	Connections *Repository[*connection.State]
	Tables      *Repository[*decisiontable.State]
	Parked      *Repository[*parked.State]
	Uploads     *Repository[*upload.State]
	Addressees  *Repository[*addressees.State]
	Webhooks    *Repository[*webhooks.State]
	Orders      *Repository[*outboxorders.State]
	Holds       *Repository[*hold.State]
	Retentions  *Repository[*retention.State]
	models      cache[events.Stream, *Model]

	// written and heard are the furthest positions that this node has written, and been told of by its feed.
	written, heard access.HighWater
	// changes counts the appends to streams that can be recalled. Streams that hash alike share a count, which costs
	// only a needless read.
	changes [256]atomic.Uint64
	seed    maphash.Seed

	// forget drops a stream from the cache of its kind.
	forget   map[events.Kind]func(events.Stream)
	erasings atomic.Uint64
}

// New makes a store that lives until the context ends.
func New(ctx context.Context, config Config) (*Store, error) {
	head, err := config.Log.Head(ctx)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancelCause(ctx)
	s := &Store{Config: config, Life: life, seed: maphash.MakeSeed(), forget: map[events.Kind]func(events.Stream){}}
	s.Guard = format.NewGuard(config.Log, func(cause error) {
		config.Logger.Error(cause.Error())
		stop(cause)
	})
	s.written.Raise(head)
	s.Feed = feed.New(config.Log, head, s.Guard, config.Logger)
	s.Feed.Observe(s.observe)

	share := config.CacheBytes / 64
	s.Instances = newRepository(s, events.KindInstance, instance.New, 31*share)
	s.Instances.isOver = (*instance.State).Ended
	s.Definitions = newRepository(s, events.KindDefinition, definition.New, 8*share)
	s.Packages = newRepository(s, events.KindPackage, packages.New, 2*share)
	s.Users = newRepository(s, events.KindUser, directory.NewUser, 4*share)
	s.Departments = newRepository(s, events.KindDepartment, directory.NewDepartment, share/2)
	s.Groups = newRepository(s, events.KindGroup, directory.NewGroup, share/8)
	s.Tokens = newRepository(s, events.KindToken, directory.NewToken, 2*share)
	s.Delegations = newRepository(s, events.KindDelegations, delegations.New, 2*share)
	s.Calendars = newRepository(s, events.KindCalendar, calendar.New, share/2)
	s.Connections = newRepository(s, events.KindConnection, connection.New, share/8)
	s.Tables = newRepository(s, events.KindDecisionTable, decisiontable.New, 4*share)
	s.Parked = newRepository(s, events.KindParked, parked.New, share/2)
	s.Uploads = newRepository(s, events.KindFile, upload.New, share/2)
	s.Addressees = newRepository(s, events.KindAddressees, addressees.New, share/2)
	s.Webhooks = newRepository(s, events.KindWebhooks, webhooks.New, share/2)
	s.Orders = newRepository(s, events.KindOutbox, outboxorders.New, share/8)
	s.Holds = newRepository(s, events.KindHold, hold.New, share/8)
	s.Retentions = newRepository(s, events.KindRetention, retention.New, share/8)
	s.models = newCache(16*share, func(m *Model) int { return m.weight })
	return s, nil
}

// canRecall reports whether changes to a kind of aggregate are counted, as [Repository.Recall] needs.
func canRecall(kind events.Kind) bool {
	return kind == events.KindUser || kind == events.KindToken || kind == events.KindDefinition ||
		kind == events.KindDepartment || kind == events.KindDelegations || kind == events.KindCalendar ||
		kind == events.KindDecisionTable
}

func (s *Store) changesOf(stream events.Stream) *atomic.Uint64 {
	return &s.changes[maphash.String(s.seed, string(stream))%uint64(len(s.changes))]
}

func (s *Store) observe(batch []events.Event) {
	s.heard.Raise(batch[len(batch)-1].Position)
	for i := range batch {
		if e := &batch[i]; e.Last {
			if _, kind, _ := e.Stream.Parts(); canRecall(kind) {
				s.changesOf(e.Stream).Add(1)
			}
		}
	}
}

// Now is the time as the log keeps it.
func (s *Store) Now() time.Time { return s.Clock.Now().UTC().Truncate(time.Microsecond) }

// Written is the furthest position that this node has written.
func (s *Store) Written() events.Position { return s.written.Get() }

// Seen is the furthest position that this node has written or heard of.
func (s *Store) Seen() events.Position { return max(s.written.Get(), s.heard.Get()) }

// NewID is unique, and sorts by time, which keeps a store's writes close together.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }
