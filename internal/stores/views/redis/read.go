package redis

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/flowledger/flowledger/projections"
)

// Get implements [projections.Views].
func (v *Views) Get(ctx context.Context, space projections.Space, keys []string) ([][]byte, string, error) {
	fields := append(make([]string, 0, 1+len(keys)), checkpointField)
	for _, key := range keys {
		fields = append(fields, documentTag+key)
	}
	values, err := reread(ctx, v.client, func() ([]any, error) {
		return v.client.HMGet(ctx, v.keys(space)[0], fields...).Result()
	})
	if err != nil {
		return nil, "", named(err)
	}
	documents := make([][]byte, len(keys))
	for i, value := range values[1:] {
		if text, held := value.(string); held {
			documents[i] = []byte(text)
		}
	}
	checkpoint, _ := values[0].(string)
	return documents, checkpoint, nil
}

// scanScript is a script because a full Redis refuses MULTI, even for reads.
// It takes four arguments for each range.
var scanScript = redis.NewScript(`#!lua flags=no-writes
local reply = {redis.call('HGET', KEYS[1], '` + checkpointField + `') or ''}
for i = 1, #ARGV, 4 do
	reply[#reply + 1] = redis.call(ARGV[i], KEYS[2], ARGV[i + 1], ARGV[i + 2], 'LIMIT', 0, ARGV[i + 3])
end
return reply`)

// Scan implements [projections.Views].
func (v *Views) Scan(
	ctx context.Context, space projections.Space, ranges []projections.Range,
) ([][]string, string, error) {
	args := make([]any, 0, 4*len(ranges))
	for _, r := range ranges {
		if r.Reverse {
			args = append(args, "ZREVRANGEBYLEX", "("+r.To, "["+r.From, max(r.Limit, 0))
		} else {
			args = append(args, "ZRANGEBYLEX", "["+r.From, "("+r.To, max(r.Limit, 0))
		}
	}
	reply, err := reread(ctx, v.client, func() ([]any, error) {
		return scanScript.Run(ctx, v.client, v.keys(space), args...).Slice()
	})
	if err != nil {
		return nil, "", named(err)
	}
	entries := make([][]string, len(ranges))
	for i, found := range reply[1:] {
		for _, entry := range found.([]any) {
			entries[i] = append(entries[i], entry.(string))
		}
	}
	return entries, reply[0].(string), nil
}
