package definition

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Command is a request to a definition.
type Command interface {
	decide(d *decision) error
}

// Decide runs commands in turn, all or nothing. It returns the facts and the state that they lead to, and leaves s
// as it is.
func Decide(s *State, commands ...Command) ([]events.Fact, *State, error) {
	d := &decision{State: s.Clone()}
	for _, command := range commands {
		switch command.(type) {
		case Save, EndCascade:
		default:
			if d.Latest() == nil {
				return nil, nil, NotFound(d.ID)
			}
		}
		if err := command.decide(d); err != nil {
			return nil, nil, err
		}
	}
	if d.broken != nil {
		return nil, nil, d.broken
	}
	return d.facts, d.State, nil
}

type decision struct {
	*State
	facts []events.Fact
	// broken is set if a recorded fact could not be applied.
	broken error
}

func (d *decision) record(fact events.Fact) {
	d.facts = append(d.facts, fact)
	if err := d.Apply(fact, time.Time{}, ""); err != nil {
		d.broken = err
	}
}

// Save overwrites the latest version if it is a draft, and otherwise adds one. An equal model changes nothing.
type Save struct {
	// Content is the version but for its number. Its ID is used if a version is added.
	Content events.Version
	IfMatch string
	// Cause is the publication that the save re-pins for.
	Cause *events.Release
}

func (c Save) matches(latest *Version) bool {
	if latest == nil {
		return aggregates.Matches(c.IfMatch, "", false)
	}
	return aggregates.Matches(c.IfMatch, ETag(latest.Version), true)
}

func (c Save) decide(d *decision) error {
	latest := d.Latest()
	if !c.matches(latest) {
		return api.Stale.Errorf("definition %q has changed since it was read; read it again and repeat the edit", d.ID)
	}
	saved := &events.DraftSaved{Version: c.Content, Cause: c.Cause}
	saved.Number = d.highest + 1
	switch {
	case latest == nil:
		d.record(&events.DefinitionCreated{})
	case latest.Model == c.Content.Model && latest.Faults == c.Content.Faults:
		return nil
	case latest.Draft:
		saved.Number, saved.ID, saved.CreatedAt = latest.Number, latest.ID, latest.CreatedAt
	}
	d.record(saved)
	return nil
}

// Revert adds a copy of a version as the latest.
type Revert struct {
	Number int
	// ID and At are the copy's.
	ID string
	At time.Time
}

func (c Revert) decide(d *decision) error {
	original, err := d.mustHave(c.Number)
	if err != nil {
		return err
	}
	saved := &events.DraftSaved{Version: original.Version, RevertedFrom: c.Number}
	saved.Number, saved.ID, saved.CreatedAt = d.highest+1, c.ID, c.At
	d.record(saved)
	return nil
}

func (d *decision) mustHave(number int) (*Version, error) {
	if version := d.Numbered(number); version != nil {
		return version, nil
	}
	return nil, api.NotFound.Errorf("definition %q has no version %d; its latest is %d", d.ID, number, d.Latest().Number)
}

// Publish makes the latest version, which the caller has validated, the published one.
type Publish struct {
	// Model is the latest version's, with all its calls pinned.
	Model    events.ContentID
	Cascades bool
}

func (c Publish) decide(d *decision) error {
	latest := d.Latest()
	if latest.Number == d.published {
		return nil
	}
	if c.Model != latest.Model {
		d.record(&events.CallsPinned{Version: latest.Number, Model: c.Model})
	}
	if d.published != 0 {
		d.record(&events.VersionRetracted{Version: d.published})
	}
	d.record(&events.Published{Version: latest.Number, Cascades: c.Cascades})
	return nil
}

// EndCascade records that a version's consumers have been seen to. Repeating it does nothing.
type EndCascade events.ConsumersUpdated

func (c EndCascade) decide(d *decision) error {
	if slices.Contains(d.Cascading, c.Version) {
		d.record((*events.ConsumersUpdated)(&c))
	}
	return nil
}

// Retract takes the published version offline.
type Retract struct{}

func (Retract) decide(d *decision) error {
	if d.published == 0 {
		return api.NotPublished.Errorf("cannot retract %q: no version of it is published", d.ID)
	}
	d.record(&events.Retracted{Version: d.published})
	return nil
}

// Suspend stops new starts, or with false allows them again.
type Suspend bool

func (c Suspend) decide(d *decision) error {
	switch {
	case d.Suspended == bool(c):
	case bool(c):
		d.record(&events.DefinitionSuspended{})
	default:
		d.record(&events.DefinitionActivated{})
	}
	return nil
}

// Delete removes a version, or with 0 all of them.
type Delete struct{ Number int }

func (c Delete) decide(d *decision) error {
	if c.Number != 0 {
		if _, err := d.mustHave(c.Number); err != nil {
			return err
		}
	}
	if d.published != 0 && (c.Number == 0 || c.Number == d.published) {
		d.record(&events.Retracted{Version: d.published})
	}
	if c.Number == 0 || len(d.Versions) == 1 {
		d.record(&events.DefinitionDeleted{Through: d.highest})
		return nil
	}
	latest := d.Latest()
	if latest.Number == c.Number {
		latest = d.Versions[len(d.Versions)-2]
	}
	d.record(&events.VersionDeleted{Version: c.Number, Latest: latest.Version, LatestIsDraft: latest.Draft})
	return nil
}
