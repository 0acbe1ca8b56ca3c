// Package redis keeps read models in Redis 7 or later, for several nodes to share.
//
// A space is a hash, which holds its documents and its checkpoint, and a sorted
// set of its entries. Each call is one command or script, so a snapshot or a
// replica never holds half of one.
package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/flowledger/flowledger/projections"
)

// The hash has the checkpoint under this field, and each document under its key after documentTag.
const checkpointField, documentTag = "checkpoint", ":"

// layout numbers the way that a space is kept in keys. What a space holds has its projector's version.
const layout = 1

var validPrefix = regexp.MustCompile(`^[\w.:-]+$`)

// Views is a [projections.Views].
type Views struct {
	client *redis.Client
	prefix string
}

// Open connects to a redis:// or rediss:// URL. Its parameter "prefix" keeps several logs' views apart on one server.
func Open(ctx context.Context, address string) (*Views, error) {
	options, prefix, err := parse(address)
	if err != nil {
		return nil, fmt.Errorf("the URL is wrong: %w", err)
	}
	// One hash tag lets a script reach two spaces. Another layout gets keys of its own.
	v := &Views{client: redis.NewClient(options), prefix: fmt.Sprintf("{%s}:%d:", prefix, layout)}
	err = v.client.Ping(ctx).Err()
	if err == nil {
		err = scanScript.Load(ctx, v.client).Err()
		if err != nil {
			err = fmt.Errorf("it must be Redis 7 or later, and allow scripts: %w", err)
		}
	}
	if err != nil {
		_ = v.Close()
		return nil, fmt.Errorf("%s: %w", options.Addr, err)
	}
	return v, nil
}

func parse(address string) (*redis.Options, string, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, "", errors.Unwrap(err) // The outer error repeats the URL.
	}
	query := parsed.Query()
	prefix := cmp.Or(query.Get("prefix"), "flowledger")
	if !validPrefix.MatchString(prefix) {
		return nil, "", errors.New("a prefix holds only letters, digits and _ . : -")
	}
	query.Del("prefix")
	parsed.RawQuery = query.Encode()
	options, err := redis.ParseURL(parsed.String())
	if err != nil {
		return nil, "", err
	}
	// A script resent after a lost reply would report a moved checkpoint for a write that was made.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.DialTimeout = cmp.Or(options.DialTimeout, time.Second)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, 2*time.Second)
	options.PoolTimeout = cmp.Or(options.PoolTimeout, time.Second)
	options.ContextTimeoutEnabled = true
	options.Protocol, options.DisableIdentity = 2, true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	options.Dialer, options.OnConnect = checkingDialer(options), refuseEviction
	return options, prefix, nil
}

// refuseEviction turns down a server that could drop a space's entries and keep
// its checkpoint. The volatile policies touch only keys that expire, and none here does.
func refuseEviction(ctx context.Context, conn *redis.Conn) error {
	info, err := conn.Info(ctx, "memory").Result()
	if err == nil && strings.Contains(info, "maxmemory_policy:allkeys") {
		return errors.New("the server may evict keys, which would make answers wrong; set its maxmemory-policy to noeviction")
	}
	return err
}

func (v *Views) keys(space projections.Space) []string {
	return []string{v.prefix + string(space) + ":documents", v.prefix + string(space) + ":entries"}
}

// Close implements [projections.Views].
func (v *Views) Close() error {
	if err := v.client.Close(); !errors.Is(err, redis.ErrClosed) {
		return err
	}
	return nil
}

// named says which store an error is from.
func named(err error) error {
	switch {
	case err == nil:
		return nil
	case redis.IsOOMError(err):
		return fmt.Errorf("the Redis server is full; raise its maxmemory: %w", err)
	}
	return fmt.Errorf("the Redis server: %w", err)
}
