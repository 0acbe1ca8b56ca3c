package flowledger

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/model"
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
	// Files is the folder or s3:// URL of uploaded files, which all nodes must share. Empty means Data/files beside
	// the embedded log, and memory beside "memory:". Beside any other log it means that uploads are refused.
	Files string
	// MaxFileBytes is the size of the largest upload. Zero means 50 MiB.
	MaxFileBytes int64
	// Index, which holds the lists, is a postgres:// URL, "sqlite:" for the embedded one in Data, or "memory:". Empty
	// means the log's PostgreSQL if that is the log, and else embedded, or in memory if there is no Data.
	Index string
	// AdminToken is the root token of [Engine.Handler]. If it is empty, there is none.
	AdminToken string
	// TrustedProxies are the networks of the reverse proxies before [Engine.Handler]. Only their
	// X-Forwarded-For says who a caller is, for the log and for the limits on wrong passwords.
	TrustedProxies []netip.Prefix
	// SingleSignOn lets people into the console through the company's identity provider.
	SingleSignOn SingleSignOn
	// CacheMiB is about the most memory that cached aggregates and models take. Zero means 128.
	CacheMiB int
	// KnownUsers refuses a forward, an added signer, a choice, a delegation or a handover to someone who is not
	// registered. The console always does.
	KnownUsers bool
	// Outbound lists what webhooks and connections may reach, each as HOST, HOST:PORT or *.DOMAIN. Empty means nothing.
	Outbound []string
	// SecretKey, any text of 32 characters or more, seals the secrets of webhooks and connections. All nodes need the
	// same. Empty means one that is kept in Data beside the embedded log; beside a shared log, no secret can be saved.
	SecretKey string
	// Mail tells people of what waits for them, and of what has become of their requests.
	Mail Mail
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

// SingleSignOn names an OpenID Connect provider, at which the console's /sign-in/callback must be registered. The zero
// value turns it off. A person is made at their first sign-in, and gets no role by it.
type SingleSignOn struct {
	// Issuer and ClientID are needed. A public client has no ClientSecret.
	Issuer, ClientID, ClientSecret string
	// UserClaim holds the user's id. Empty means "sub". Only "sub", "oid" and a verified "email" lead to a user who
	// exists already, unless TrustUserClaim says that people cannot set this claim themselves.
	UserClaim      string
	TrustUserClaim bool
	// GroupsClaim, if set, replaces the user's groups at each sign-in.
	GroupsClaim string
	// Tenant is the one that people sign in to. Empty means "default".
	Tenant string
}

// Mail says how mail is sent. Without SMTP none is; with it, all three are needed.
type Mail struct {
	// SMTP is smtp://USER:PASSWORD@HOST:PORT, or smtps:// for TLS from the start. TLS is required except on loopback.
	SMTP string
	// From is an address, or "Name <address>".
	From string
	// PublicURL is where people reach [Engine.Handler]. Links lead there.
	PublicURL string
}

// Clock tells the time of events, timers, leases and sign-ins.
type Clock interface {
	// Now is the current time.
	Now() time.Time
	// WakeAt calls wake, which is quick, once the time has come, unless stop is called first.
	WakeAt(at time.Time, wake func()) (stop func())
}
