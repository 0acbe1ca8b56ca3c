package commands

import (
	"context"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// readable reads an instance that the caller may know of.
func (s *Session) readable(ctx context.Context, id string) (*snapshot[*instance.State], error) {
	if err := s.require(api.RoleUser, "read instances"); err != nil {
		return nil, err
	}
	found, err := s.engine.instances.read(ctx, s, id)
	if err == nil && (!found.state.Exists() || !s.caller.MayRead(found.state)) {
		return nil, instance.NotFound(id)
	}
	return found, err
}

// Instance reads an instance as it is now.
func (s *Session) Instance(ctx context.Context, id string) (api.Instance, error) {
	return s.InstanceAt(ctx, id, api.Moment{})
}

// InstanceAt reads an instance as it was.
func (s *Session) InstanceAt(ctx context.Context, id string, moment api.Moment) (api.Instance, error) {
	found, err := s.instanceAt(ctx, id, moment)
	return s.present(ctx, found, err)
}

func (s *Session) instanceAt(ctx context.Context, id string, moment api.Moment) (*snapshot[*instance.State], error) {
	now, err := s.readable(ctx, id)
	switch revision := moment.Revision; {
	case err != nil || revision == nil && moment.At.IsZero():
		return now, err
	case revision != nil && !moment.At.IsZero():
		return nil, api.InvalidRequest.Errorf("give a revision or a time, not both")
	case revision != nil && (*revision < 0 || *revision > now.revision()):
		return nil, api.NotFound.Errorf("instance %q has the revisions 0 to %d, and no %d", id, now.revision(), *revision)
	}
	stream := events.KindInstance.Stream(s.tenant, id)
	then := s.engine.instances.empty(stream)
	err = s.engine.replay(ctx, stream, 0, func(e *events.Event) bool {
		if moment.Revision != nil && e.Revision > *moment.Revision || moment.Revision == nil && e.At.After(moment.At) {
			return false
		}
		then.state.Apply(e.Fact, e.At, e.Actor)
		then.advance(e)
		return true
	})
	if err == nil && then.tail.Length == 0 {
		return nil, api.NotFound.Errorf("instance %q did not exist yet at that time", id)
	}
	return then, err
}

// Instances lists those that the caller may read.
func (s *Session) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	if err := s.require(api.RoleUser, "read instances"); err != nil {
		return api.Page[api.Instance]{}, err
	}
	return s.views().Instances(ctx, s.caller, query)
}

// Trail lists each visit to a node.
func (s *Session) Trail(ctx context.Context, id string, paging api.Paging) (page api.Page[api.Visit], err error) {
	found, err := s.readable(ctx, id)
	if err != nil {
		return page, err
	}
	from, limit, err := numberedPage(paging)
	if err != nil {
		return page, err
	}
	g, err := s.engine.graph(ctx, s.tenant, found.state.Model)
	if err != nil {
		return page, err
	}
	trail := found.state.Trail(g)
	page.Items = trail[min(from, len(trail)):]
	if len(page.Items) > limit {
		page.Items, page.Next = page.Items[:limit], strconv.Itoa(from+limit)
	}
	return page, nil
}

// InstanceDiagram draws an instance with its path.
func (s *Session) InstanceDiagram(ctx context.Context, id string, moment api.Moment) ([]byte, error) {
	found, err := s.instanceAt(ctx, id, moment)
	if err != nil {
		return nil, err
	}
	g, err := s.engine.graph(ctx, s.tenant, found.state.Model)
	if err != nil {
		return nil, err
	}
	return s.engine.Draw(g.Model, found.state.Path(), nil), nil
}
