package audit

import (
	"cmp"
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
)

const defaultWhatIf, maxWhatIf = 1000, 100_000

// WhatIf re-runs a definition's instances against its latest version or a file.
func (h Handler) WhatIf(ctx context.Context, id string, asked api.WhatIf) (api.WhatIfReport, error) {
	report, limit := api.WhatIfReport{Diverged: []api.Divergence{}}, cmp.Or(asked.Limit, defaultWhatIf)
	if err := h.Caller.Require(api.RoleAuditor, "try a what-if, which reads instances"); err != nil {
		return report, err
	}
	if limit < 1 || limit > maxWhatIf {
		return report, api.InvalidRequest.Errorf("the limit is %d; it must be from 1 to %d", limit, maxWhatIf)
	}
	draft, err := h.modelToTry(ctx, id, asked.File)
	if err != nil {
		return report, err
	}
	errEnough := errors.New("enough")
	fetch := func(part api.Paging) (api.Page[api.Instance], error) {
		return h.Gate.Instances(ctx, api.InstanceQuery{Paging: part, DefinitionID: id})
	}
	err = paging.Each(fetch, func(found api.Instance) error {
		divergence, err := h.rerun(ctx, found.ID, draft)
		if err != nil {
			return err
		}
		if divergence != nil {
			report.Diverged = append(report.Diverged, *divergence)
		}
		report.Checked++
		if report.Checked == limit {
			return errEnough
		}
		return ctx.Err()
	})
	if errors.Is(err, errEnough) {
		return report, nil
	}
	return report, err
}

func (h Handler) rerun(ctx context.Context, id string, draft *graph.Graph) (*api.Divergence, error) {
	var history []events.Event
	err := h.Store.Replay(ctx, events.KindInstance.Stream(h.Caller.Tenant, id), 0, func(e *events.Event) error {
		history = append(history, *e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return instance.WhatIf(id, history, draft, h.Environment.Directory(ctx))
}

func (h Handler) modelToTry(ctx context.Context, id string, file *api.File) (*graph.Graph, error) {
	latest, err := h.latestVersion(ctx, id)
	if err != nil {
		return nil, err
	}
	if file != nil {
		drafts, err := h.Checker.ReadDrafts(*file, id)
		if err != nil {
			return nil, err
		}
		return graph.Compile(drafts[0].Model), h.Checker.Check(ctx, drafts[0].Model, drafts[0].Notes)
	}
	g, err := h.Store.Graph(ctx, h.Caller.Tenant, latest.Model)
	if err != nil || !latest.Draft {
		return g, err
	}
	notes, err := h.Checker.NotesOf(ctx, latest)
	if err != nil {
		return nil, err
	}
	return g, h.Checker.Check(ctx, g.Model, notes)
}
