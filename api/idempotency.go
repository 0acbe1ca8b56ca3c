package api

import "context"

type idempotencyKey struct{}

// WithIdempotencyKey makes a command that starts or changes an instance safe
// to repeat: the same actor's repeat succeeds and writes nothing. The same key
// with another request is refused. Use the context for that one command.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// IdempotencyKey is the key that the context carries, or empty.
func IdempotencyKey(ctx context.Context) string {
	key, _ := ctx.Value(idempotencyKey{}).(string)
	return key
}
