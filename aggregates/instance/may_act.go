package instance

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// receive is the verb of being given an item: by a forward, as an added signer, or by a handover.
const receive = "receive"

// mayAct says whether a person may do something to an open item, and for whom they do it if it is as a delegate. Every
// command on an item asks it. Rules, choices, escalation and the inbox, which deal with many people at once, leave out
// those whom it would refuse as barred.
func (d *decision) mayAct(who Caller, item *Item, verb string) (onBehalfOf string, err error) {
	barred := d.barredFrom(item, d.Graph)
	if err := barred.check(who, item, verb); err != nil {
		return "", err
	}
	if verb == receive {
		if d.hasVoice(item.Visit, who.ID) {
			return "", duplicate(who.ID, *item)
		}
		return "", nil
	}
	if who.ID != item.Excluded && who.Among(item.Holders()) {
		return "", d.checkDecider(who, item, verb, "")
	}
	for _, delegation := range who.Delegations {
		if !delegation.covers(d.DefinitionID, item) || barred.has(delegation.User) || d.isAmendment(item) {
			continue
		}
		err = d.checkDecider(who, item, verb, delegation.User)
		if err == nil {
			return delegation.User, nil
		}
	}
	switch {
	case who.Admin && verb == "finish" && slices.Contains(barred.decided, item.Assignee):
		return "", barred.check(Caller{ID: item.Assignee}, item, verb)
	case who.Admin:
		return "", d.checkDecider(who, item, verb, "")
	case err != nil:
		return "", err
	case item.Assignee != "":
		return "", api.Forbidden.Errorf("cannot %s the work item: it is assigned to %s", verb, item.Assignee)
	}
	return "", api.Forbidden.Errorf("cannot %s the work item: %s is not one of its candidates", verb, who.ID)
}

func decides(verb string) bool { return verb == "finish" || verb == "claim" }

// checkDecider refuses someone who may pass an item on, and still may not finish or claim it.
func (d *decision) checkDecider(who Caller, item *Item, verb, onBehalfOf string) error {
	if !decides(verb) {
		return nil
	}
	if who.ID != d.Starter && (verb == "claim" || !who.Admin) && d.isAmendment(item) {
		return d.starterOnly(verb)
	}
	voice := cmp.Or(item.Assignee, onBehalfOf, who.ID)
	switch {
	case voice != RootActor && (d.hasSigned(item.Visit, voice) || item.Assignee == "" && d.hasVoice(item.Visit, voice)):
	case onBehalfOf != "" && d.hasVoice(item.Visit, who.ID):
		voice = who.ID
	default:
		return nil
	}
	return api.DuplicateSigner.Errorf("%s already has a voice in %q; forward this item to someone who has none", voice,
		cmp.Or(item.Name, item.Node))
}

// barring is who may not act on the items of a task, by any way.
type barring struct {
	// starter is set by excludeStarter, and decided by distinctFrom.
	starter string
	decided []string
}

// barringOf is for a task that is about to begin.
func (s *State) barringOf(task *graph.Task) barring {
	barred := barring{decided: s.decidedAt(task.DistinctFrom)}
	if task.ExcludeStarter {
		barred.starter = s.Starter
	}
	return barred
}

func (s *State) barredFrom(item *Item, g *graph.Graph) barring {
	barred := barring{starter: item.Excluded}
	if node := g.Node(item.Node); node != nil && node.Task() != nil {
		barred.decided = s.decidedAt(node.Task().DistinctFrom)
	}
	return barred
}

// Barred gives the people who may not act on an open item, nor have a delegate act on it for them. More may be barred
// while it is open, by deciding in another branch.
func (s *State) Barred(item *Item, g *graph.Graph) []string {
	barred := s.barredFrom(item, g)
	if barred.starter == "" {
		return barred.decided
	}
	return values.Union(barred.decided, []string{barred.starter})
}

// Delegable reports whether delegates may act on an open item. Only its starter amends a request.
func (s *State) Delegable(item *Item, g *graph.Graph) bool { return !isStart(g, item.Node) }

func (b barring) has(user string) bool {
	return user != "" && user == b.starter || slices.Contains(b.decided, user)
}

// without gives the users who are not barred.
func (b barring) without(users []string) []string {
	users = slices.DeleteFunc(users, b.has)
	if len(users) == 0 {
		return nil
	}
	return users
}

// check refuses someone who is barred, or is acted for by someone who is. The root token is no person: it acts for
// anyone, and is kept only from deciding twice.
func (b barring) check(who Caller, item *Item, verb string) error {
	started := b.starter != "" && b.starter != RootActor && (who.ID == b.starter || who.Via == b.starter)
	switch {
	case started && verb == receive:
		return api.Forbidden.Errorf("%s started this request, and may not act on its task %q", who.ID, item.Node)
	case started && (decides(verb) || !who.Admin):
		return api.Forbidden.Errorf("you started this request, so you may not %s its task %q", verb, item.Node)
	}
	for _, user := range b.decided {
		if user == who.ID && (user != RootActor || decides(verb)) || user == who.Via && user != RootActor {
			return api.Forbidden.Errorf("%s has already decided on this request, and %q is for someone else", user,
				cmp.Or(item.Name, item.Node))
		}
	}
	return nil
}

// decidedAt gives everyone who has approved or rejected at some tasks, and those in whose place they did.
func (s *State) decidedAt(nodes []string) (users []string) {
	if len(nodes) == 0 {
		return nil
	}
	// A migration renames the nodes of visits, and not those of closed items.
	visits := map[events.VisitID]bool{}
	for _, list := range [...][]Visit{s.past, s.Visits} {
		for i := range list {
			if slices.Contains(nodes, list[i].Node) {
				visits[list[i].Visit] = true
			}
		}
	}
	for i := range s.closed {
		if item := &s.closed[i]; visits[item.Visit] && item.Status == api.ItemFinished && item.Outcome != returned {
			users = append(users, item.By, item.Voice(item.By))
		}
	}
	return values.Union(nil, users)
}

// hasVoice reports whether a person has signed a task or is due to. A pool's items, which one person may all do,
// are no voices.
func (d *decision) hasVoice(visit events.VisitID, person string) bool {
	if progress := d.Visit(visit).task; progress != nil && slices.Contains(progress.queue, person) {
		return true
	}
	return d.hasSigned(visit, person) || !d.isPool(visit) && d.holdsAnother(visit, person)
}

// hasSigned reports whether a person has decided an item of a task: their own, or another's as a delegate.
func (d *decision) hasSigned(visit events.VisitID, person string) bool {
	v := d.Visit(visit)
	if v.task != nil {
		return slices.Contains(v.task.signed, person)
	}
	if d.isPool(visit) {
		return false
	}
	for i := range slices.Backward(d.closed) {
		item := &d.closed[i]
		// A migration that opens a task anew cancels its items, and the voices before that no longer count.
		if item.ClosedAt.Before(v.EnteredAt) || item.Visit == visit && item.Status == api.ItemCancelled {
			break
		}
		if item.Visit == visit && item.Status == api.ItemFinished && slices.Contains(item.signers(item.By), person) {
			return true
		}
	}
	return false
}

func (d *decision) isPool(visit events.VisitID) bool {
	task := d.node(visit).Task()
	return d.Visit(visit).task == nil && task != nil && task.Count != model.Count{}
}

func (s *State) holdsAnother(visit events.VisitID, person string) bool {
	return slices.ContainsFunc(s.Items, func(item Item) bool { return item.Visit == visit && item.Assignee == person })
}

func duplicate(person string, item Item) error {
	return api.DuplicateSigner.Errorf("%s already has a voice in %q", person, cmp.Or(item.Name, item.Node))
}
