package executor

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// decideAndAttach lets an instance decide, and then attaches the uploads that it takes. That comes before the
// instance's own append, so that an instance never holds a file which may yet be removed.
func (e Executor) decideAndAttach(
	ctx context.Context, state *instance.State, command instance.Command, env instance.Env,
) ([]events.Fact, *instance.State, error) {
	found := &foundUploads{Uploads: env.Uploads}
	env.Uploads = found
	facts, next, err := instance.Decide(state, command, env)
	if err != nil || len(facts) == 0 {
		return facts, next, err
	}
	slices.Sort(found.ids)
	for _, id := range slices.Compact(found.ids) {
		attach := func(file *upload.State) ([]events.Fact, error) { return file.Attach(e.Caller.ID, state.ID) }
		if _, err := e.Store.Uploads.Record(ctx, e.Caller, id, attach); err != nil {
			return nil, nil, err
		}
	}
	return facts, next, nil
}

// foundUploads notes the uploads that a decision was given.
type foundUploads struct {
	instance.Uploads
	ids []string
}

func (f *foundUploads) Upload(id string) (api.Attachment, bool, error) {
	file, found, err := f.Uploads.Upload(id)
	if found {
		f.ids = append(f.ids, id)
	}
	return file, found, err
}
