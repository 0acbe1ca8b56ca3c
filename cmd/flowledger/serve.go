package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/core/outbound"
	"github.com/flowledger/flowledger/internal/core/secrets"
	"github.com/flowledger/flowledger/internal/outside/mail"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/web/proxies"
	"github.com/flowledger/flowledger/internal/web/sso"
)

const outboundUsage = "let webhooks and connections call these `HOSTS`, each HOST, HOST:PORT or *.DOMAIN, " +
	"with commas between"

func (c *cli) serve() *cobra.Command {
	var (
		config  flowledger.Config
		s       server
		level   slog.Level
		trusted []string
	)
	command := c.offline("serve", "Run the server: the API and the console", func(ctx context.Context, _ []string) error {
		networks, err := proxies.Parse(strings.Join(trusted, ","))
		if err != nil {
			return usagef("--trusted-proxies: %v", err)
		}
		if err := sso.Config(config.SingleSignOn).Check(); err != nil {
			return usagef("%v; see the --oidc flags", err)
		}
		if _, err := outbound.Parse(config.Outbound); err != nil {
			return usagef("--outbound: %v", err)
		}
		if err := mail.Config(config.Mail).Check(); err != nil {
			return usagef("%v", err)
		}
		config.SecretKey = os.Getenv(secrets.Variable)
		s.logger = c.logger(level)
		config.Logger, config.TrustedProxies = s.logger, networks
		return s.run(ctx, config, nil)
	})
	flags := command.Flags()
	flags.StringVar(&s.listen, "listen", defaultListen, "the `ADDRESS` to listen on")
	flags.StringVar(&config.Data, "data", defaultData, "the `DIR` of the embedded stores and the root token")
	flags.StringVar(&config.Log, "log", "", whichLog)
	flags.StringVar(&config.Index, "index", "",
		"the `URL` of the index that holds the lists: postgres:// or sqlite: (default: the log's PostgreSQL, else sqlite:)")
	flags.StringVar(&config.Views, "views", "",
		"the `URL` of the read models: redis:// or rediss:// (default embedded, in DIR/views)")
	flags.StringVar(&config.Files, "files", "", whichFiles)
	config.MaxFileBytes = blobs.DefaultMaxBytes
	flags.Var((*byteSize)(&config.MaxFileBytes), "max-file", "refuse uploads above this `SIZE`")
	flags.IntVar(&config.CacheMiB, "cache-mib", 128, "keep about this many `MIB` of instances and models in memory")
	flags.BoolVar(&config.KnownUsers, "known-users", false, "refuse to give work to anyone who is not registered")
	flags.StringVar(&s.certFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&s.keyFile, "tls-key", "", "the PEM `FILE` of that certificate's key")
	flags.StringSliceVar(&trusted, "trusted-proxies", nil,
		"believe X-Forwarded-For from these addresses or `NETWORKS`, with commas between")
	flags.StringSliceVar(&config.Outbound, "outbound", nil, outboundUsage)
	flags.TextVar(&level, "log-level", slog.LevelInfo,
		"the `LEVEL` of messages: debug (a line for each request), info, warn or error")
	flags.StringVar(&s.pprof, "pprof", "", "serve Go profiles on this `ADDRESS`, to anyone who can reach it")
	alsoVariables(flags, "listen", "data", "log", "views", "index", "cache-mib", "tls-cert", "tls-key", "trusted-proxies",
		"log-level", "pprof", "known-users", "files", "max-file", "outbound")
	addSignOnFlags(flags, &config.SingleSignOn)
	addMailFlags(flags, &config.Mail)
	command.Long = command.Short + `.

` + tokenVariable + ` sets the root token. Without it one is made on the first
start and kept in DIR/` + tokenFile + `, where the other commands find it. SIGTERM
lets the requests under way finish, then exits 0. Messages go to standard error,
as JSON with --json.

` + secrets.Variable + `, any text of 32 characters or more, seals the secrets of
webhooks and connections. Beside the embedded log one is made and kept in
DIR/` + stores.SecretKeyFile + `. Nodes that share a log must all be given the same.`
	command.Example = `  flowledger serve
  flowledger serve --listen :8080 --log postgres://db/flowledger --views redis://cache`
	return command
}

func (c *cli) logger(level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if c.json {
		return slog.New(slog.NewJSONHandler(c.err, options))
	}
	return slog.New(slog.NewTextHandler(c.err, options))
}

// openEngine settles the root token too. A new one is kept only once the
// folder has proved to be this server's own.
func openEngine(config flowledger.Config) (engine *flowledger.Engine, err error) {
	path := filepath.Join(config.Data, tokenFile)
	config.AdminToken = os.Getenv(tokenVariable)
	if config.AdminToken == "" {
		config.AdminToken, err = readLine(path)
		if err != nil {
			return nil, fmt.Errorf("read the root token: %w", err)
		}
	}
	if config.AdminToken != "" {
		return flowledger.Open(config)
	}
	config.AdminToken = "flr_" + rand.Text()
	engine, err = flowledger.Open(config)
	if err != nil {
		return nil, err
	}
	err = os.MkdirAll(config.Data, 0o700)
	if err == nil {
		err = writeLine(path, config.AdminToken)
	}
	if err != nil {
		engine.Close()
		return nil, fmt.Errorf("keep the root token: %w; give a folder with --data, or set %s", err, tokenVariable)
	}
	config.Logger.Info("made a root token, which the other commands find by themselves", "file", path)
	return engine, nil
}
