package engine

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/commands"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// Config says where an engine keeps its data and what it is extended with. Only Data is needed.
type Config struct {
	// Data is the folder of the embedded stores. One engine at a time may use it.
	Data string
	// Log is an esdb://, esdb+discover:// or postgres:// URL, or "memory:" for
	// a log that is lost on Close. Empty means embedded, in Data.
	Log string
	// Views is a redis:// or rediss:// URL, or "memory:". Empty means embedded, in Data.
	Views string
	// AdminToken is the root token of [Engine.Handler]. If it is empty, there is none.
	AdminToken string
	// CacheMiB is about the most memory that cached aggregates and models take. Zero means 128.
	CacheMiB int
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
	// Clock defaults to the system's.
	Clock Clock

	// Definitions are registered in the tenant "default" at the start, as by [Engine.Register].
	Definitions []flow.Definition
	// Validators must find no error in a model for it to be published.
	Validators []model.Validator
	// Materializers read further formats. They are asked before the built-in ones.
	Materializers []model.Materializer
}

// Clock tells the time of events, timers, leases and sign-ins.
type Clock interface {
	// Now is the current time.
	Now() time.Time
	// WakeAt calls wake, which is quick, once the time has come, unless stop is called first.
	WakeAt(at time.Time, wake func()) (stop func())
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

// WakeAt may wake early, and is asked again. That way a clock that was set, or a machine that slept, delays nothing
// for long.
func (systemClock) WakeAt(at time.Time, wake func()) func() {
	timer := time.AfterFunc(min(time.Until(at), time.Minute), wake)
	return func() { timer.Stop() }
}

func (c Config) core(log events.Log, views projections.Views) commands.Config {
	shared := func(url string) bool { return url != "" && url != stores.Memory }
	var clock Clock = systemClock{}
	if c.Clock != nil {
		clock = c.Clock
	}
	return commands.Config{
		Log: log, Views: views, SharedLog: shared(c.Log), SharedViews: shared(c.Views),
		Clock: clock, Logger: c.Logger, RootToken: c.AdminToken,
		CacheBytes: cmp.Or(max(c.CacheMiB, 0), 128) << 20, Validators: c.Validators,
		Adapters: commands.Adapters{
			ReadFile: formats.New(c.Materializers...).Read, Draw: draw, Seal: audit.Seal, Verify: audit.Verify,
			Backup: audit.Backup,
		},
	}
}

func draw(m *model.Model, path instance.Path, problems []model.Problem) []byte {
	return diagram.SVG(m,
		diagram.Marks{
			Visited: path.Visited, Active: path.Active, Faulted: path.Faulted, Lines: path.Lines, Problems: problems,
		})
}
