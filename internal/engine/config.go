package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/people/passwords"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/core/outbound"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/core/secrets"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/internal/outside/mail"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/web/proxies"
	"github.com/flowledger/flowledger/internal/web/sso"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
	"github.com/flowledger/flowledger/queries/validation"
)

// Config is that of the root package, which documents it.
type Config struct {
	Data, Log, Views string
	Index, Files     string
	MaxFileBytes     int64
	AdminToken       string
	TrustedProxies   proxies.Trusted
	SingleSignOn     sso.Config
	CacheMiB         int
	Logger           *slog.Logger
	Clock            repository.Clock
	KnownUsers       bool
	Outbound         []string
	SecretKey        string
	Mail             mail.Config

	Definitions   []flow.Definition
	Validators    []model.Validator
	Materializers []model.Materializer

	// SpawnLimit, which the root package does not offer, replaces the limit on what one request sets going.
	SpawnLimit int
	// OutboxLease, which it does not offer either, replaces the time for which a dead node keeps the outbox.
	OutboxLease time.Duration
	// DrainTime, likewise, replaces the time for which Close waits for the answers to http nodes.
	DrainTime time.Duration
	// FileStore is what Open makes of Files. Start takes it as it is, and without one refuses uploads.
	FileStore blobs.Store
	// IndexStore is what Open makes of Index. Without one, Start keeps the index in memory.
	IndexStore index.Store
	// Network stands in for the real one in a simulation, whose clock cannot wait for a socket.
	Network http.RoundTripper
}

// isShared reports whether other nodes may use the store at a URL.
func isShared(url string) bool { return url != "" && url != stores.Memory && url != stores.Embedded }

func (c Config) store(log events.Log) (repository.Config, error) {
	const defaultCacheMiB = 128
	allowed, err := outbound.Parse(c.Outbound)
	if err != nil {
		return repository.Config{}, fmt.Errorf("the outbound list: %w", err)
	}
	key, err := c.secretKey()
	if err != nil {
		return repository.Config{}, err
	}
	clock := c.Clock
	if clock == nil {
		clock = systemClock{}
	}
	return repository.Config{
		Log: log, SharedLog: isShared(c.Log), Clock: clock, Logger: c.Logger,
		Files:      &blobs.Files{Store: c.FileStore, MaxBytes: cmp.Or(max(c.MaxFileBytes, 0), blobs.DefaultMaxBytes)},
		CacheBytes: cmp.Or(max(c.CacheMiB, 0), defaultCacheMiB) << 20,
		Secrets:    key, Outbound: outbound.NewClient(allowed).Through(c.Network),
	}, nil
}

// secretKey is nil for a node that has none.
func (c Config) secretKey() (*secrets.Key, error) {
	if c.SecretKey == "" {
		return nil, nil
	}
	return secrets.NewKey(c.SecretKey)
}

func (c Config) signIns(views projections.Views) *passwords.Throttle {
	if !isShared(c.Views) {
		views = nil
	}
	return passwords.NewThrottle(views, c.Logger)
}

func (c Config) rules() validation.Rules {
	return validation.Rules{
		ReadFile: formats.New(c.Materializers...).Read, Rewrite: native.Rewrite, Validators: c.Validators,
	}
}

type systemClock struct{}

func (systemClock) Now() time.Time { return time.Now() }

// WakeAt may wake early, and is asked again. That way a clock that was set, or a machine that slept, delays nothing
// for long.
func (systemClock) WakeAt(at time.Time, wake func()) func() {
	timer := time.AfterFunc(min(time.Until(at), time.Minute), wake)
	return func() { timer.Stop() }
}

// draw words the diagrams of the API.
var draw = diagram.Reader{}.Instance

type auditor struct{ store *repository.Store }

func (auditor) Seal(ctx context.Context, log events.Log) (json.RawMessage, error) {
	return audit.Seal(ctx, log)
}

func (a auditor) Verify(ctx context.Context, log events.Log, seal json.RawMessage) (api.Verdict, error) {
	var inventory audit.Inventory
	verdict, err := audit.Verify(ctx, log, seal, inventory.Observe)
	if err != nil {
		return api.Verdict{}, err
	}
	return audit.VerifyFiles(ctx, verdict, inventory.Files(), a.store.Files.Store, a.store.Now)
}

func (auditor) Backup(ctx context.Context, log events.Log, to io.Writer) error {
	return audit.Backup(ctx, log, to)
}
