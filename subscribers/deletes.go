package subscribers

import (
	"context"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// deletes carries deletions down. An instance that comes before a delete in the
// log is found in the views; one that comes after it is checked as it arrives.
func deletes(fact events.Fact) effect {
	switch f := fact.(type) {
	case *events.VersionDeleted, *events.DefinitionDeleted:
		return purgeDefinition
	case *events.InstanceDeleted:
		if f.HasChildren {
			return purgeChildren
		}
	}
	version, arrives := arrivalOf(fact)
	if !arrives {
		return nil
	}
	return func(ctx context.Context, c cause) error {
		return c.areas.Instances(c.system).PurgeLate(ctx, c.aggregateID, version.DefinitionID)
	}
}

func purgeDefinition(ctx context.Context, c cause) error {
	return c.areas.Instances(c.system).PurgeDefinition(ctx, c.aggregateID)
}

func purgeChildren(ctx context.Context, c cause) error {
	return c.areas.Instances(c.system).PurgeChildren(ctx, c.aggregateID)
}

// arrivalOf gives the version that a fact puts an instance on, if it does.
func arrivalOf(fact events.Fact) (version events.Release, arrives bool) {
	switch f := fact.(type) {
	case *events.InstanceCreated:
		return events.Release{DefinitionID: f.DefinitionID, Version: f.Version}, true
	case *events.InstanceStarted:
		if f.Origin != nil {
			return events.Release{DefinitionID: f.DefinitionID, Version: f.Version}, true
		}
	case *events.InstanceMigrated:
		return events.Release{DefinitionID: f.DefinitionID, Version: f.Version}, true
	}
	return version, false
}

// liveVersions spares a message for each start, by remembering the versions that it has found not to be deleted. It
// forgets them at any delete, so what it remembers holds at its place in the log.
type liveVersions struct {
	store *repository.Store
	live  map[tenantVersion]bool
}

type tenantVersion struct {
	tenant string
	events.Release
}

func newLiveVersions(store *repository.Store) *liveVersions {
	return &liveVersions{store: store, live: map[tenantVersion]bool{}}
}

func (l *liveVersions) skip(ctx context.Context, e *events.Event) bool {
	const remembered = 10_000
	switch e.Fact.(type) {
	case *events.VersionDeleted, *events.DefinitionDeleted:
		clear(l.live)
	}
	release, arrives := arrivalOf(e.Fact)
	if !arrives {
		return false
	}
	version := tenantVersion{e.Stream.Tenant(), release}
	if l.live[version] {
		return true
	}
	state, err := l.store.Definitions.State(ctx, access.System(version.tenant, ""), release.DefinitionID)
	if err != nil || state.WasDeleted(release.Version) {
		return false // If the read failed, the handler tries again.
	}
	if len(l.live) >= remembered {
		clear(l.live)
	}
	l.live[version] = true
	return true
}
