package redis

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/flowledger/flowledger/projections"
)

// commitScript takes the expected and next checkpoints, four counts, and so many
// arguments for each command. Its first line has a full Redis refuse it before
// any write. It unpacks in parts because Lua stops at 8,000 values.
var commitScript = redis.NewScript(`#!lua
if (redis.call('HGET', KEYS[1], '` + checkpointField + `') or '') ~= ARGV[1] then return 0 end
local from = 7
local function each(command, key, count)
	local last = from + count - 1
	for i = from, last, 4000 do
		redis.call(command, key, unpack(ARGV, i, math.min(i + 3999, last)))
	end
	from = last + 1
end
each('HSET', KEYS[1], ARGV[3])
each('HDEL', KEYS[1], ARGV[4])
each('ZADD', KEYS[2], ARGV[5])
each('ZREM', KEYS[2], ARGV[6])
redis.call('HSET', KEYS[1], '` + checkpointField + `', ARGV[2])
return 1`)

// replaceScript frees memory, so it may run on a full Redis. UNLINK frees it in the background.
var replaceScript = redis.NewScript(`#!lua flags=allow-oom
if (redis.call('HGET', KEYS[3], '` + checkpointField + `') or '') ~= ARGV[1] then return 0 end
if KEYS[1] == KEYS[3] then return 1 end
for i = 1, 2 do
	redis.call('UNLINK', KEYS[i])
	if redis.call('EXISTS', KEYS[i + 2]) == 1 then redis.call('RENAME', KEYS[i + 2], KEYS[i]) end
end
return 1`)

// Commit implements [projections.Views].
func (v *Views) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes projections.Changes,
) error {
	put, del, add, remove := 2*len(changes.Put), len(changes.Delete), 2*len(changes.Add), len(changes.Remove)
	args := append(make([]any, 0, 6+put+del+add+remove), expected, next, put, del, add, remove)
	for _, document := range changes.Put {
		args = append(args, documentTag+document.Key, document.Value)
	}
	for _, key := range changes.Delete {
		args = append(args, documentTag+key)
	}
	for _, entry := range changes.Add {
		args = append(args, "0", entry) // Equal scores order a set bytewise.
	}
	for _, entry := range changes.Remove {
		args = append(args, entry)
	}
	return outcome(commitScript.Run(ctx, v.client, v.keys(space), args...))
}

// Replace implements [projections.Views].
func (v *Views) Replace(ctx context.Context, space, with projections.Space, expected string) error {
	return outcome(replaceScript.Run(ctx, v.client, append(v.keys(space), v.keys(with)...), expected))
}

// Clear implements [projections.Views].
func (v *Views) Clear(ctx context.Context, space projections.Space) error {
	return named(v.client.Unlink(ctx, v.keys(space)...).Err())
}

// Scrub implements [projections.Views]. What Redis keeps on its disk is beyond a client's reach.
func (*Views) Scrub(context.Context, []projections.Space) error { return nil }

func outcome(script *redis.Cmd) error {
	written, err := script.Bool()
	if err == nil && !written {
		return projections.ErrCheckpointMoved
	}
	return named(err)
}
