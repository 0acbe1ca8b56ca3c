package instance

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Import makes an instance stand as it did in another engine. Its facts are ordinary ones, backdated.
type Import struct {
	Source string
	// Origin holds the version and the caller. The rest comes from Foreign, whose children are not made here.
	Origin  events.Origin
	Foreign *api.ForeignInstance
	// Undoers are the children that can do undoable work.
	Undoers map[string]bool
}

// clockSkew is how far another engine's clock may be ahead.
const clockSkew = 5 * time.Minute

func (c Import) decide(d *decision) error {
	if d.Phase != "" || d.Erased {
		return IDTaken(d.ID)
	}
	from := c.Foreign
	if from.EndedAt.IsZero() == (len(from.At) == 0) {
		return api.InvalidRequest.Errorf("give either the nodes that it stands at, or the time at which it ended")
	}
	im := &importer{
		decision: d, Source: c.Source, Foreign: from, Undoers: c.Undoers,
		races: map[place]race{}, children: map[string]string{},
	}
	for i := range from.Children {
		im.children[from.Children[i].ID] = from.Children[i].DefinitionID
	}
	if err := im.recallStart(c.Origin); err != nil {
		return err
	}
	if err := im.recallPast(); err != nil {
		return err
	}
	if err := im.standOrEnd(); err != nil {
		return err
	}
	if len(im.children) > 0 {
		unnamed := slices.Min(slices.Collect(maps.Keys(im.children)))
		return api.InvalidRequest.Errorf("no position and no past step names its child %.130q", unnamed)
	}
	d.record(&events.Backdated{})
	for _, id := range im.beginning {
		if d.Visit(id) != nil {
			d.start(id)
		}
	}
	if from.Suspended && !d.Ended() {
		d.record(&events.InstanceSuspended{})
	}
	return nil
}

// IsImportOf reports whether an instance is what an import of another engine's would make, or has made.
func (s *State) IsImportOf(source string, foreign *api.ForeignInstance) bool {
	return s.Erased || s.ImportedFrom == source && s.DefinitionID == foreign.DefinitionID &&
		s.StartedAt.Equal(foreign.StartedAt.Truncate(time.Microsecond))
}

// importer is one import being made.
type importer struct {
	*decision
	Source  string
	Foreign *api.ForeignInstance
	Undoers map[string]bool
	// children gives the definition of each child that nothing has named yet.
	children map[string]string
	// beginning are the visits that start once the import is over.
	beginning []events.VisitID
	races     map[place]race
}

func (im *importer) recallStart(origin events.Origin) (err error) {
	from := im.Foreign
	origin.BusinessKey, origin.Starter = from.BusinessKey, cmp.Or(from.Starter, SystemActor)
	origin.Variables, err = values.Normalize(from.Variables)
	if err != nil {
		return err
	}
	origin.Defaults = im.Graph.Model.Variables
	if err := im.admit(merged(origin.Defaults, origin.Variables)); err != nil {
		return err
	}
	started, err := im.backdatingOf(from.StartedAt, origin.Starter)
	if err != nil {
		return err
	}
	im.record(&events.InstanceImported{Source: im.Source, Backdating: started})
	im.record(&events.InstanceStarted{Origin: &origin})
	return nil
}

func (im *importer) standOrEnd() error {
	from := im.Foreign
	if from.EndedAt.IsZero() {
		if err := im.standIn(nil, 0, from.At); err != nil {
			return err
		}
		return cmp.Or(im.watchAll(from.Watchers, 0), im.checkCanFinish())
	}
	if from.EndedAt.Before(from.StartedAt) {
		return api.InvalidRequest.Errorf("it ends before it starts")
	}
	if err := im.backdate(from.EndedAt, ""); err != nil {
		return err
	}
	if from.Cancelled {
		im.record(&events.InstanceCancelled{Comment: clip(from.Reason)})
	} else {
		im.record(&events.InstanceCompleted{})
	}
	return nil
}

func (im *importer) checkCanFinish() error {
	scopes := []events.VisitID{0}
	for i := range im.Visits {
		scopes = append(scopes, im.Visits[i].Scope)
	}
	if line := im.hopelessLine(scopes); line != nil {
		return api.InvalidRequest.Errorf("it could never finish: the join %.130q would wait for ever for a token from %.130q",
			line.To.ID, line.From.ID)
	}
	return nil
}

func (im *importer) backdatingOf(at time.Time, by string) (events.Backdating, error) {
	if at.IsZero() {
		return events.Backdating{}, api.InvalidRequest.Errorf(
			"a time is missing; give startedAt, each past step's enteredAt and leftAt, and each comment's at")
	}
	if at.Year() < 1970 || at.After(im.Now.Add(clockSkew)) {
		return events.Backdating{}, api.InvalidRequest.Errorf("the time %s is not in the past, or lies before 1970; "+
			"check the time zone that it was read in", at.Format(time.RFC3339))
	}
	if by != "" {
		if err := values.CheckID("a user's id", by); err != nil {
			return events.Backdating{}, err
		}
	}
	return events.Backdating{At: at.UTC().Truncate(time.Microsecond), By: cmp.Or(by, SystemActor)}, nil
}

// backdate says when the next facts happened, and who did them. It is also where an import is kept within one append.
func (im *importer) backdate(at time.Time, by string) error {
	next, err := im.backdatingOf(at, by)
	if err != nil {
		return err
	}
	if im.size() > pauseBytes {
		return api.TooLarge.Errorf("it has more steps and comments than one append of %d MiB can hold; "+
			"import it without its past", events.MaxAppendBytes>>20)
	}
	if !next.At.Equal(im.backdating.At) || next.By != im.backdating.By {
		im.record(&events.Backdated{Backdating: next})
	}
	return nil
}

// recallChild records a call. The child comes by an import of its own.
func (im *importer) recallChild(id events.VisitID, childID string) error {
	definitionID, given := im.children[childID]
	if !given {
		return api.InvalidRequest.Errorf("the call %.130q names the child %.130q, which is not given, or is named twice",
			im.Visit(id).Node, childID)
	}
	delete(im.children, childID)
	im.record(&events.ChildCalled{Step: im.step(id), ChildID: childID, DefinitionID: definitionID})
	return nil
}
