package story

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Act is the events of one append, told.
type Act struct {
	// Headline tells the event that the others follow from. It stands alone: it names who acted and on what, and
	// quotes no value.
	Headline Line
	Lines    []Line
}

// TellActs tells appends of any streams, which are given newest first. Before gives the events that precede one in its
// stream, from the first; it is asked once for each stream, and may stop short.
func TellActs(appends [][]api.Event, before func(api.Event) []api.Event, options Options) []Act {
	pasts := map[string][]api.Event{}
	for _, all := range appends {
		if _, known := pasts[all[0].Stream]; !known {
			pasts[all[0].Stream] = before(all[0])
		}
	}
	acts, tellers := make([]Act, len(appends)), map[string]*teller{}
	for i, all := range slices.Backward(appends) {
		stream := all[0].Stream
		if tellers[stream] == nil {
			tellers[stream] = newTeller(options)
		}
		tellers[stream].catchUp(pasts[stream], all[0].Revision)
		acts[i] = tellers[stream].tellAct(all)
	}
	return acts
}

// catchUp learns what happened before a revision, as far as the past reaches.
func (t *teller) catchUp(past []api.Event, revision int) {
	for t.told < min(revision, len(past)) {
		t.learn(t.take(past[t.told]))
	}
	if t.told < revision {
		t.hasGap, t.user = true, nil
	}
}

func (t *teller) tellAct(all []api.Event) (act Act) {
	for i, event := range all {
		fact := t.take(event)
		alone, line := t.tellAlone(fact), t.tell(fact)
		if i == 0 || line.weight() > act.Headline.weight() {
			act.Headline = alone
		}
		act.Lines = append(act.Lines, line)
		t.learn(fact)
	}
	return act
}

// mentions notes what a sentence that stands alone has named.
type mentions struct{ actor, subject bool }

func (t *teller) tellAlone(fact events.Fact) Line {
	t.alone = &mentions{}
	defer func() { t.alone = nil }()
	line := t.tell(fact)
	_, kind, _ := events.Stream(t.event.Stream).Parts()
	if !t.alone.subject && (kind == events.KindInstance || kind == events.KindDefinition) {
		line.Text = t.words("%s: %s", t.subject(), line.Text)
	}
	if !t.alone.actor && t.event.Actor != instance.SystemActor {
		line.Text += t.words(" (%s)", t.actor())
	}
	return line
}

// subject names what the stream is about.
func (t *teller) subject() string {
	if t.alone != nil {
		t.alone.subject = true
	}
	if _, kind, _ := events.Stream(t.event.Stream).Parts(); kind == events.KindInstance && t.event.Erased ||
		t.event.Type == (&events.InstanceErased{}).EventType() {
		return t.words("An erased request")
	}
	return t.quote(cmp.Or(t.state.Name, t.name, t.id()))
}

// request names the instance. In its own history it needs no name.
func (t *teller) request() string {
	if t.alone == nil {
		return t.words("the request")
	}
	return t.subject()
}

// within names a part of the stream's subject, such as a step or a version.
func (t *teller) within(part string) string {
	if t.alone == nil {
		return part
	}
	return t.words("part|%s of %s", part, t.subject())
}

// weight orders the lines of one act by how well they stand for it.
func (l Line) weight() int {
	switch {
	case l.isDeed:
		return 2
	case l.Minor:
		return 0
	}
	return 1
}

// Moment is the lines of a history that happened at once.
type Moment struct {
	// Headline is the line that the others follow from.
	Headline Line
	// Revision is that of the last event before the next moment.
	Revision int
}

// Moments divides a history into what a reader can tell apart: one moment for each act that is more than bookkeeping.
func Moments(lines []Line) (moments []Moment) {
	for len(lines) > 0 {
		headline, length := lines[0], 1
		for ; length < len(lines) && isOfOneAct(headline, lines[length]); length++ {
			if lines[length].weight() > headline.weight() {
				headline = lines[length]
			}
		}
		if !headline.Minor || len(moments) == 0 {
			moments = append(moments, Moment{Headline: headline})
		}
		moments[len(moments)-1].Revision = lines[length-1].Event.Revision
		lines = lines[length:]
	}
	return moments
}

// isOfOneAct goes by what all events of an append share, since a history does not mark their ends.
func isOfOneAct(headline, next Line) bool {
	a, b := headline.Event, next.Event
	return a.At.Equal(b.At) && a.Actor == b.Actor && a.Via == b.Via && a.CausationID == b.CausationID &&
		(!headline.isDeed || !next.isDeed)
}
