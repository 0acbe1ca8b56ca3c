package commands

import (
	"cmp"
	"context"
	"errors"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

const defaultWhatIf, maxWhatIf = 1000, 100_000

// WhatIf re-runs a definition's instances against its latest version or a file.
func (s *Session) WhatIf(ctx context.Context, id string, request api.WhatIf) (api.WhatIfReport, error) {
	report, limit := api.WhatIfReport{Diverged: []api.Divergence{}}, cmp.Or(request.Limit, defaultWhatIf)
	if err := s.require(api.RoleAdmin, "try a what-if, which reads instances"); err != nil {
		return report, err
	} else if limit < 1 || limit > maxWhatIf {
		return report, api.InvalidRequest.Errorf("the limit is %d; it must be from 1 to %d", limit, maxWhatIf)
	}
	draft, err := s.modelToTry(ctx, id, request.File)
	if err != nil {
		return report, err
	}
	enough := errors.New("enough")
	err = projections.Each(instancesOf(ctx, s.views(), api.InstanceQuery{DefinitionID: id}),
		func(found api.Instance) error {
			var history []events.Event
			if err := s.engine.replay(ctx, events.KindInstance.Stream(s.tenant, found.ID), 0, func(e *events.Event) bool {
				history = append(history, *e)
				return true
			}); err != nil {
				return err
			}
			divergence, err := instance.WhatIf(found.ID, history, draft, lookups{ctx, s})
			if divergence != nil {
				report.Diverged = append(report.Diverged, *divergence)
			}
			report.Checked++
			if report.Checked == limit {
				return cmp.Or(err, enough)
			}
			return cmp.Or(err, ctx.Err())
		})
	if errors.Is(err, enough) {
		err = nil
	}
	return report, err
}

func (s *Session) modelToTry(ctx context.Context, id string, file *api.File) (*graph.Graph, error) {
	_, latest, err := s.selectVersion(ctx, id, api.Latest)
	if err != nil {
		return nil, err
	}
	if file != nil {
		drafts, err := s.readDrafts(*file, id)
		if err != nil {
			return nil, err
		}
		return graph.Compile(drafts[0].model), s.vet(ctx, drafts[0].model, drafts[0].notes)
	}
	g, err := s.engine.graph(ctx, s.tenant, latest.Model)
	if err != nil || !latest.Draft {
		return g, err
	}
	shown, err := s.notes(ctx, latest.Notes)
	return g, cmp.Or(err, s.vet(ctx, g.Model, shown))
}
