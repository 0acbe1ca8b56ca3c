package visibility

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/queries/environment"
)

// HasFile reports whether the caller may have a file: a comment, or a field that they see, holds or held it.
func (v View) HasFile(id string) bool { return v.readable && v.sight().HasFile(id) }

// Comments gives some of the instance's comments, and whether more follow.
func (v View) Comments(from, limit int) (comments []api.Comment, more bool) {
	if !v.readable {
		return nil, false
	}
	comments = v.found.State.Comments(from, limit)
	return comments, from+len(comments) < v.found.State.CommentCount()
}

// LatestComment is the last that the caller has added with a text. There must be one.
func (v View) LatestComment(text string) api.Comment {
	state := v.found.State
	return state.Comments(state.LastCommentOf(v.gate.Caller.ID, text), 1)[0]
}

// MayComment refuses someone who may not read an instance, or may only as an auditor.
func (g Gate) MayComment(ctx context.Context, id string) error {
	view, err := g.Read(ctx, id)
	if err != nil || !g.Caller.Auditor {
		return err
	}
	asUser := g.Caller.Caller
	asUser.Auditor = false
	asUser.Viewer, err = g.IsViewer(ctx, view.found.State.DefinitionID)
	if err != nil {
		return err
	}
	if !asUser.MayRead(view.found.State) {
		return api.Forbidden.Errorf("an auditor only reads; ask someone who works on instance %q to comment", id)
	}
	return nil
}

// Route is the tasks that have not opened yet.
func (v View) Route(ctx context.Context, source environment.Source) (api.Route, error) {
	if !v.readable {
		return api.Route{}, instance.NotFound(v.found.State.ID)
	}
	return instance.PreviewRoute(v.found.State, source.Env(ctx, v.graph, v.gate.Store.Now()), source.Callees(ctx))
}

// PreviewFinish is what a finish would lead to. It is refused to those who could not finish the item.
func (v View) PreviewFinish(
	ctx context.Context, finish instance.Finish, source environment.Source,
) (api.Preview, error) {
	return instance.PreviewFinish(v.found.State, finish, source.Env(ctx, v.graph, v.gate.Store.Now()), source.Callees(ctx))
}

// PreviewStart is what a start would lead to, as the starter, who is the source's caller, would see it.
func (g Gate) PreviewStart(
	ctx context.Context, compiled *graph.Graph, create instance.Create, source environment.Source,
) (instance.Trial, error) {
	return instance.PreviewStart(create, source.Env(ctx, compiled, g.Store.Now()), source.Callees(ctx))
}
