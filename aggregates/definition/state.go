// Package definition holds the rules of versions. One stream holds all of a
// definition's, which is what keeps one latest and at most one published.
package definition

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is a definition. Its versions are replaced, never changed.
type State struct {
	ID string
	// Versions are those that remain, oldest first.
	Versions  []*Version
	Suspended bool
	Access    events.AccessSet
	// Cascading holds the versions whose consumers are still to be re-pinned.
	Cascading []int

	published int
	// wasPublished is true once any version has been.
	wasPublished bool
	// publisher is the last person to have published a version.
	publisher Publisher
	// highest is the highest number ever used.
	highest int
	obeyed  []obedience
}

// Version is a version that remains.
type Version struct {
	events.Version
	// Draft is true until it is first published. From then on it never changes.
	Draft bool
	// Publisher is who last published it, or the version that a cascade made it from.
	Publisher Publisher `json:"-"`
}

// Publisher is a person who published a version, and when.
type Publisher struct {
	ID string
	At time.Time
}

// obedience remembers what a cascade made of this definition.
type obedience struct {
	cause  events.Release
	result api.Affected
}

// New is a definition before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State {
	clone := *s
	clone.Versions, clone.Cascading = slices.Clone(s.Versions), slices.Clone(s.Cascading)
	clone.obeyed = slices.Clip(s.obeyed)
	return &clone
}

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 256 + 512*len(s.Versions) + 128*len(s.obeyed) }

// Apply folds one fact into the state. It fails only for a fact that is not a definition's.
func (s *State) Apply(fact events.Fact, at time.Time, actor string) error {
	switch f := fact.(type) {
	case *events.DraftSaved:
		if f.Number <= s.highest {
			s.Versions = s.Versions[:len(s.Versions)-1]
		}
		s.Versions, s.highest = append(s.Versions, &Version{Version: f.Version, Draft: true}), max(s.highest, f.Number)
		if f.Cause != nil {
			s.obeyed = append(s.obeyed, obedience{*f.Cause, api.Affected{DefinitionID: s.ID, Version: f.Number}})
		}
	case *events.CallsPinned:
		s.changeLatest(func(v *Version) { v.Model = f.Model })
	case *events.Published:
		s.published, s.wasPublished = f.Version, true
		if actor != instance.SystemActor {
			s.publisher = Publisher{actor, at}
		}
		s.changeLatest(func(v *Version) { v.Draft, v.Publisher = false, s.publisher })
		if f.Cascades {
			s.Cascading = append(s.Cascading, f.Version)
		}
	case *events.ConsumersUpdated:
		s.Cascading = slices.DeleteFunc(s.Cascading, func(version int) bool { return version == f.Version })
	case *events.VersionRetracted, *events.Retracted:
		s.published = 0
	case *events.DefinitionSuspended:
		s.Suspended = true
	case *events.DefinitionActivated:
		s.Suspended = false
	case *events.VersionDeleted:
		s.Versions = slices.DeleteFunc(s.Versions, func(v *Version) bool { return v.Number == f.Version })
	case *events.DefinitionDeleted:
		s.Versions, s.Suspended, s.Cascading, s.Access = nil, false, nil, events.AccessSet{}
	case *events.AccessSet:
		s.Access = *f
	case *events.DefinitionCreated: // The draft that follows makes it exist.
	default:
		return &aggregates.UnknownFactError{Kind: events.KindDefinition, ID: s.ID, Fact: fact}
	}
	return nil
}

func (s *State) changeLatest(edit func(*Version)) {
	changed := *s.Latest()
	edit(&changed)
	s.Versions[len(s.Versions)-1] = &changed
}

// Latest is the highest version that remains, or nil if the definition does not exist.
func (s *State) Latest() *Version {
	if len(s.Versions) == 0 {
		return nil
	}
	return s.Versions[len(s.Versions)-1]
}

// Published is the version that starts, or nil.
func (s *State) Published() *Version { return s.Numbered(s.published) }

// Numbered finds a version, or gives nil.
func (s *State) Numbered(number int) *Version {
	i, found := slices.BinarySearchFunc(s.Versions, number,
		func(v *Version, number int) int { return cmp.Compare(v.Number, number) })
	if !found {
		return nil
	}
	return s.Versions[i]
}

// WasDeleted reports whether a version existed and is gone. Numbers are never used again, so the answer stays.
func (s *State) WasDeleted(number int) bool { return number <= s.highest && s.Numbered(number) == nil }

// IsDeleted reports whether the definition existed and is gone.
func (s *State) IsDeleted() bool { return s.highest > 0 && s.Latest() == nil }

// IsOffline reports whether the definition had a published version and has none now.
func (s *State) IsOffline() bool { return s.wasPublished && s.Published() == nil }

// Obeyed gives what a cascade has already made of this definition.
func (s *State) Obeyed(cause events.Release) (api.Affected, bool) {
	for _, done := range slices.Backward(s.obeyed) {
		if done.cause == cause {
			version := s.Numbered(done.result.Version)
			done.result.IsPublished = version != nil && !version.Draft
			return done.result, true
		}
	}
	return api.Affected{}, false
}

// NotFound is the refusal for a definition that does not exist.
func NotFound(id string) error { return api.NotFound.Errorf("there is no definition %q", id) }

// Select finds a version.
func (s *State) Select(which api.Selector) (*Version, error) {
	latest := s.Latest()
	if latest == nil {
		return nil, NotFound(s.ID)
	}
	var found *Version
	switch which {
	case "", api.Latest:
		return latest, nil
	case api.LatestOrPublished:
		return cmp.Or(s.Published(), latest), nil
	case api.Published:
		found = s.Published()
	case api.Draft:
		if latest.Draft {
			found = latest
		}
	default:
		number, err := strconv.Atoi(string(which))
		if err != nil {
			return nil, api.InvalidRequest.Errorf(
				"the version is %.40q; give latest, published, latestOrPublished, draft or a number", which)
		}
		found = s.Numbered(number)
	}
	if found == nil {
		return nil, api.NotFound.Errorf("definition %q has no version %q; its latest is %d", s.ID, which, latest.Number)
	}
	return found, nil
}

// VersionID names a version so that the name leads to its definition. The mark is random, and holds no "@".
func VersionID(definitionID, mark string) string { return definitionID + "@" + mark }

// DefinitionOf undoes VersionID.
func DefinitionOf(versionID string) string {
	return versionID[:max(0, strings.LastIndexByte(versionID, '@'))]
}

// Identified finds a version by its id.
func (s *State) Identified(versionID string) (*Version, error) {
	for _, version := range slices.Backward(s.Versions) {
		if version.ID == versionID {
			return version, nil
		}
	}
	return nil, api.NotFound.Errorf("there is no version %q", versionID)
}

// Startable gives the version that a start would run: the published one, which wanted must be unless it is nil.
func (s *State) Startable(wanted *Version) (*Version, error) {
	latest, published := s.Latest(), s.Published()
	switch {
	case latest == nil:
		return nil, NotFound(s.ID)
	case published == nil && latest.Draft:
		return nil, api.NotPublished.Errorf(
			"cannot start %q: version %d is a draft and none is published; publish it first", s.ID, latest.Number)
	case published == nil:
		return nil, api.NotPublished.Errorf("cannot start %q: it has been retracted; publish it again", s.ID)
	case wanted != nil && wanted.Number != published.Number:
		return nil, api.NotPublished.Errorf("cannot start version %d of %q: only the published one, %d, can be started",
			wanted.Number, s.ID, published.Number)
	case s.Suspended:
		return nil, api.Suspended.Errorf("cannot start %q: it is suspended; activate it first", s.ID)
	}
	return published, nil
}

// ETag changes whenever a version's model does.
func ETag(v events.Version) string { return strconv.Itoa(v.Number) + "-" + string(v.Model[:16]) }

// Present is a version as callers see it, without its model.
func (s *State) Present(v *Version) api.Version {
	return Present(s.ID, *v, v.Number == s.Latest().Number, v.Number == s.published, s.Suspended)
}

// Present is a version as callers see it, without its model.
func Present(id string, v Version, latest, published, suspended bool) api.Version {
	return api.Version{
		DefinitionID: id, VersionID: v.ID, Version: v.Number, Name: cmp.Or(v.Name, id),
		Format: v.Format, CreatedAt: v.CreatedAt,
		IsLatest: latest, IsPublished: published, IsSuspended: suspended, IsDraft: v.Draft,
		ETag: ETag(v.Version),
	}
}
