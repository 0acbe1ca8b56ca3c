package console

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/story"
)

type auditPage struct {
	frame
	Acts       []auditAct
	Next       string
	Types, All []option
	// Namesakes are the people to choose from, if a name that was searched for fits several.
	Namesakes []namesake
}

type auditAct struct {
	story.Line
	// Badge is that of a decision.
	Badge badge
	// Link leads to what the act is about, if that has a page, and Opens says what that is.
	Link  string
	Opens phrase
	// Events are the first of the act's, and More counts the rest.
	Events []auditEvent
	More   int
}

type auditEvent struct {
	story.Line
	Data string
}

type namesake struct{ ID, Address string }

// eventsInAct bounds a page on which an act has opened thousands of items.
const eventsInAct = 100

var verdictBadges = map[story.Verdict]badge{
	story.Approved: {phrase("Approved"), "good"},
	story.Rejected: {phrase("Rejected"), "bad"},
	story.Returned: {phrase("Returned"), "warn"},
}

// kindsOfAct are what people look for most, each by the event that marks it.
var kindsOfAct = []struct {
	fact  events.Fact
	label phrase
}{
	{&events.InstanceStarted{}, phrase("Made a request")},
	{&events.WorkItemFinished{}, phrase("Approved or rejected")},
	{&events.WorkItemReturned{}, phrase("Sent a request back")},
	{&events.WorkItemForwarded{}, phrase("Forwarded a step")},
	{&events.SignerAdded{}, phrase("Added a signer")},
	{&events.CommentAdded{}, phrase("act|Commented")},
	{&events.InstanceCancelled{}, phrase("Withdrew or cancelled")},
	{&events.VariablesPatched{}, phrase("Set a request's values")},
	{&events.InstanceDeleted{}, phrase("Deleted a request")},
	{&events.Published{}, phrase("Published a workflow")},
	{&events.UserSaved{}, phrase("Added or changed a user")},
	{&events.PasswordSet{}, phrase("Set a password")},
	{&events.DelegationMade{}, phrase("Named a delegate")},
	{&events.TokenIssued{}, phrase("Signed in or made a token")},
}

func (v *visit) showAudit() (err error) {
	p := auditPage{
		frame: frame{template: "audit", Title: v.t("Audit"), Section: "/audit"}, Types: v.typeOptions(),
		All: []option{{"yes", v.t("What the system did by itself")}},
	}
	query := api.EventQuery{Paging: v.paging(), Type: v.text("type"), From: v.day("from"), To: v.day("to")}
	if !query.To.IsZero() {
		query.To = query.To.AddDate(0, 0, 1).Add(-time.Microsecond)
	}
	query.Actor, p.Namesakes, err = v.actorIn("actor", func(id string) api.EventQuery { return api.EventQuery{Actor: id} })
	if err == nil && p.Namesakes == nil {
		query.Via, p.Namesakes, err = v.actorIn("via", func(id string) api.EventQuery { return api.EventQuery{Via: id} })
	}
	if err != nil {
		return err
	}
	if p.Namesakes != nil {
		return v.show(p)
	}
	found, err := v.session.LatestActs(v.ctx, query, v.chosen("all", "yes") || query.Actor == instance.SystemActor)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Field == "type" {
		v.status, v.faults["type"] = refusal.Code.Status(), v.t("There is no such event.")
	} else if err != nil {
		return err
	}
	before := func(event api.Event) []api.Event {
		past, _ := v.session.EventsBefore(v.ctx, event) // Without it, a sentence has ids for names.
		return past
	}
	for _, act := range story.TellActs(found.Items, before, v.storyOptions()) {
		p.Acts = append(p.Acts, v.auditActOf(act))
	}
	p.Next = found.Next
	return v.show(p)
}

// typeOptions keeps among the kinds of act any other type of event that the address asks for.
func (v *visit) typeOptions() []option {
	options := []option{{"", v.t("Anything")}}
	for _, kind := range kindsOfAct {
		options = append(options, option{kind.fact.EventType(), v.t(kind.label)})
	}
	asked := v.text("type")
	if !slices.ContainsFunc(options, func(o option) bool { return o.Value == asked }) {
		options = append(options, option{asked, asked})
	}
	return options
}

// actorIn gives the id of whom a control names, by id or by a part of their name, or else those whom it may name.
// Leavers count, and so do people who were never registered and are known only by the events that a query finds.
func (v *visit) actorIn(control string, eventsOf func(id string) api.EventQuery) (string, []namesake, error) {
	text := v.text(control)
	if text == "" || v.colleague(text).ID != "" {
		return text, nil, nil
	}
	query := eventsOf(text)
	query.Limit = 1
	acted, err := v.session.Events(v.ctx, query)
	if err != nil || len(acted.Items) > 0 {
		return text, nil, err
	}
	users, err := v.session.Users(v.ctx, api.UserQuery{Search: text})
	switch {
	case err != nil || len(users.Items) == 0:
		return text, nil, err
	case len(users.Items) == 1:
		return users.Items[0].ID, nil, nil
	}
	namesakes, address := make([]namesake, len(users.Items)), maps.Clone(v.form)
	for i, user := range users.Items {
		address.Set(control, user.ID)
		namesakes[i] = namesake{user.ID, "/audit?" + address.Encode()}
	}
	return "", namesakes, nil
}

func (v *visit) auditActOf(told story.Act) auditAct {
	shown := told.Lines[:min(len(told.Lines), eventsInAct)]
	act := auditAct{Line: told.Headline, Badge: verdictBadges[told.Headline.Verdict], More: len(told.Lines) - len(shown)}
	for _, line := range shown {
		data := storeErrorInJSON.ReplaceAllString(string(line.Event.Data), "$1")
		act.Events = append(act.Events, auditEvent{line, shortened(data)})
	}
	var err error
	switch _, kind, id := events.Stream(act.Event.Stream).Parts(); kind {
	case events.KindInstance:
		_, err = v.session.Instance(v.ctx, id)
		act.Link, act.Opens = path("instances", id), phrase("See the request")
	case events.KindDefinition:
		_, err = v.session.Definition(v.ctx, id, api.Latest)
		act.Link, act.Opens = path("definitions", id), phrase("See the workflow")
	case events.KindUser:
		act.Link, act.Opens = path("users", id), phrase("See the user")
	}
	if errors.Is(err, api.NotFound) {
		act.Link = ""
	}
	return act
}

// shortened keeps a page of stored files from weighing megabytes.
func shortened(text string) string { return readable.Shorten(text, 2000) }

// day is the start of a date in the visitor's zone, or the zero time.
func (v *visit) day(name string) time.Time {
	day, err := time.ParseInLocation(time.DateOnly, v.text(name), v.zone)
	if err != nil && v.text(name) != "" {
		v.faults[name] = v.t("Enter a date, such as 2030-01-31.")
	}
	return day
}
