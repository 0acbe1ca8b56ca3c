// Package retry sets up the one retry library, which Watermill's Retry middleware uses too, the same way for all.
package retry

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Pauses gives pauses that double from 10 ms up to about a limit.
func Pauses(limit time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval: 10 * time.Millisecond, MaxInterval: limit, Multiplier: 2, RandomizationFactor: 0.1,
	}
}

// Until tries until it succeeds, fails with a [backoff.Permanent] error, or the context ends. A try that runs for
// long resets the pauses once it goes well.
func Until(ctx context.Context, pauses backoff.BackOff, try func() error, options ...backoff.RetryOption) error {
	options = append([]backoff.RetryOption{backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0)}, options...)
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() }, options...)
	return err
}
