package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/release"
	"github.com/flowledger/flowledger/internal/stores"
)

// drainTime is how long requests under way may take after SIGTERM.
const drainTime = 12 * time.Second

// server runs an engine behind a port.
type server struct {
	listen, certFile, keyFile, pprof string
	logger                           *slog.Logger
	// listener, if set, has been opened already, and around adds pages to the engine's.
	listener net.Listener
	around   func(http.Handler) http.Handler
}

// A companion runs beside a server from the moment that it listens. Its failure stops the server.
type companion func(ctx context.Context, engine *flowledger.Engine, url string) error

// run serves until the context ends.
func (s *server) run(ctx context.Context, config flowledger.Config, beside companion) (err error) {
	if os.Getenv("GOGC") == "" {
		// Most of what a command allocates dies with it, so collecting less often is cheap speed.
		debug.SetGCPercent(200)
	}
	secure, err := s.tlsConfig()
	if err != nil {
		return err
	}
	stopProfiles, err := s.serveProfiles()
	if err != nil {
		return err
	}
	defer stopProfiles()
	engine, err := openEngine(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	listener, err := s.open()
	if err != nil {
		return err
	}

	url := localURL(pick(secure != nil, "https", "http"), listener.Addr().String())
	if noted := filepath.Join(config.Data, addressFile); writeLine(noted, url) == nil {
		defer os.Remove(noted)
	}
	s.logger.Info("listening", "url", url, "version", release.Version(),
		"log", storeName(config.Log, config.Data), "views", storeName(config.Views, config.Data), "files", filesName(config))
	if beside == nil {
		beside = s.sayHowToGetIn(config.Data)
	}
	return s.serve(ctx, listener, secure, engine, func(ctx context.Context) error { return beside(ctx, engine, url) })
}

// open begins to listen, once.
func (s *server) open() (_ net.Listener, err error) {
	if s.listener == nil {
		s.listener, err = net.Listen("tcp", s.listen)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return s.listener, nil
}

// storeName lets an operator see that a forgotten flag has opened the wrong
// store. Of a URL it gives only the scheme, since the rest may hold a password.
func storeName(url, data string) string {
	scheme, _, _ := strings.Cut(url, ":")
	return cmp.Or(scheme, "embedded in "+data)
}

func filesName(config flowledger.Config) string {
	switch {
	case strings.HasPrefix(config.Files, "s3://"):
		return "s3"
	case config.Files != "":
		return config.Files
	case config.Log == "" || config.Log == stores.Memory:
		return storeName(config.Log, config.Data)
	}
	return "none: uploads need --files"
}

func (s *server) serve(
	ctx context.Context, listener net.Listener, secure *tls.Config, engine *flowledger.Engine,
	beside func(context.Context) error,
) error {
	web := &http.Server{
		Handler: engine.Handler(), TLSConfig: secure, ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	if s.around != nil {
		web.Handler = s.around(web.Handler)
	}
	listener = limitConnections(web, listener, maxConnections)
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var parts sync.WaitGroup
	parts.Go(func() {
		if secure != nil {
			fail(web.ServeTLS(listener, "", ""))
		} else {
			fail(web.Serve(listener))
		}
	})
	parts.Go(func() {
		if err := beside(running); err != nil {
			fail(err)
		}
	})
	select {
	case <-running.Done():
	case <-engine.Done():
		fail(engine.Err())
	}

	s.logger.Info("stopping")
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if web.Shutdown(draining) != nil {
		s.logger.Warn("cutting off the requests that have not finished", "after", drainTime)
		web.Close()
	}
	parts.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

// sayHowToGetIn speaks at each start until the default tenant has a user.
func (s *server) sayHowToGetIn(data string) companion {
	return func(ctx context.Context, engine *flowledger.Engine, url string) error {
		users, err := engine.Admin("default").Users(ctx, api.UserQuery{Paging: api.Paging{Limit: 1}})
		if err == nil && len(users.Items) == 0 {
			s.logger.Info("nobody can sign in yet; add an admin, then open the console", "console", url,
				"run", "flowledger users put NAME --roles admin --password-stdin"+when(data != defaultData, " --data "+data))
		}
		return nil
	}
}

func (s *server) tlsConfig() (*tls.Config, error) {
	if (s.certFile == "") != (s.keyFile == "") {
		return nil, usagef("--tls-cert and --tls-key go together")
	}
	if s.certFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(s.certFile, s.keyFile)
	if err != nil {
		return nil, fmt.Errorf("load the certificate %s and its key %s: %w", s.certFile, s.keyFile, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

func (s *server) serveProfiles() (stop func(), err error) {
	if s.pprof == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", s.pprof)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --pprof", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	profiles := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = profiles.Serve(listener) }() // It ends with stop.
	s.logger.Info("serving profiles", "url", localURL("http", listener.Addr().String())+"/debug/pprof/")
	return func() { profiles.Close() }, nil
}
