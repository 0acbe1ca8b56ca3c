package queries_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func TestARepeatShowsNothingToSomeoneWhoMayNoLongerRead(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d",
		Chain(model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{GroupIDs: []string{"hr"}}}}, Task("b")))
	run := n.Begin("d")
	item, once := run.WorkItems[0].ID, api.WithIdempotencyKey(ctx, "k")
	inGroup, left := n.As("", "bo", "hr"), n.As("", "bo")
	Must(inGroup.Claim(ctx, item))
	Equal(t, Must(inGroup.Release(once, item)).DefinitionID, "d")
	Must(n.Finish(ctx, item, api.Finish{Variables: model.Variables{"salary": 1}}))

	Equal(t, Must(left.Release(once, item)), api.Instance{ID: run.ID})
}

func TestEveryQuestionAboutAnInstanceIsNotFoundToAStranger(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	run := n.Begin("d")
	id, item, past := run.ID, run.WorkItems[0].ID, api.Moment{Revision: new(0)}
	questions := func(s api.Service) []error {
		return []error{
			Failure(s.Instance(ctx, id)),
			Failure(s.InstanceAt(ctx, id, past)),
			Failure(s.InstanceDiagram(ctx, id, past)),
			Failure(s.Trail(ctx, id, api.Paging{})),
			Failure(s.InstanceHistory(ctx, id, api.Paging{})),
			Failure(s.InstanceHistory(ctx, id, api.Paging{Cursor: "999"})),
			Failure(s.WorkItem(ctx, item)),
		}
	}
	OK(t, errors.Join(questions(n.As("", "ana"))...))
	stranger := n.As("", "omar")
	for _, err := range questions(stranger) {
		Refused(t, err, api.NotFound)
	}
	Equal(t, Must(stranger.Instances(ctx, api.InstanceQuery{})).Items, nil)
	Equal(t, Must(stranger.Inbox(ctx, api.InboxQuery{})).Items, nil)
}

func TestThePastIsReadWithTheRightsOfThePresent(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("d", Chain(Task("a")))
	id := n.Begin("d").ID
	// At its first event the instance had no item, so ana was nobody to it.
	Equal(t, Must(n.As("", "ana").InstanceAt(t.Context(), id, api.Moment{Revision: new(0)})).DefinitionID, "d")
}

func TestAPageOfItemsDoesNotRepeatALargeForm(t *testing.T) {
	n, wide := Open(t, engine.Config{}), Task("a")
	wide.Each = &model.Each{Over: "300"}
	wide.Form = &model.Form{Fields: []model.Field{{Name: "x", Label: strings.Repeat("x", 100_000)}}}
	n.Deploy("d", Chain(wide))
	n.Begin("d")
	page := Must(n.WorkItems(t.Context(), api.WorkItemQuery{Paging: api.Paging{Limit: 1000}}))
	Equal(t, []any{len(page.Items), len(Must(json.Marshal(page))) < 8<<20}, []any{300, true})
	Equal(t, Must(n.WorkItem(t.Context(), page.Items[299].ID)).Form, wide.Form)
}

func TestSomeoneWhoLetsGoOfTheirOnlyItemSeesWhatThatDid(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	item := n.Begin("d").WorkItems[0].ID
	Must(n.As("", "ana").Forward(ctx, item, api.Handover{To: "cy"}))
	Equal(t, Must(n.As("", "cy").Release(ctx, item)).Status, api.StatusRunning)
}
