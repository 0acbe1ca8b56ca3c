package commands_test

import (
	"errors"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func familyAt(then time.Time) api.ImportInstance {
	child := api.ForeignInstance{
		ID: "child", DefinitionID: "callee", Version: 1, StartedAt: then, At: []api.Position{{Node: "a", Assignee: "mia"}},
	}
	return api.ImportInstance{Source: "Activiti 6", ForeignInstance: api.ForeignInstance{
		ID: "parent", DefinitionID: "caller", Version: 1, Starter: "lin", StartedAt: then,
		At:       []api.Position{{Node: Call("callee").ID, ChildID: "child"}},
		Comments: []api.PastComment{{By: "lin", At: then, Text: "Soon, please"}},
		Children: []api.ForeignInstance{child},
	}}
}

func openForImports(t *testing.T) (Node, api.ImportInstance) {
	n := Open(t, engine.Config{Log: "memory:", Views: "memory:", Outbound: Loopback})
	n.Deploy("callee", Activity(Task("a")))
	n.Deploy("caller", Chain(Call("callee"), Task("after")))
	return n, familyAt(time.Date(2020, time.May, 4, 9, 0, 0, 0, time.UTC))
}

func TestAFamilyIsImportedWholeOrNotAtAllAndOnlyOnce(t *testing.T) {
	n, family := openForImports(t)
	family.Children[0].At[0].Node = "gone"
	_, err := n.ImportInstance(t.Context(), family)
	Equal(t, RefusalOf(t, err, api.InvalidRequest).Error(), `its child "child": version 1 has no node "gone"`)
	_, err = n.Instance(t.Context(), "parent")
	Refused(t, err, api.NotFound)

	family.Children[0].At[0].Node = "a"
	Equal(t, Must(n.ImportInstance(t.Context(), family)), api.Imported{Written: 2})
	Equal(t, Must(n.ImportInstance(t.Context(), family)), api.Imported{Present: 2})
	Must(n.As("", "mia").Finish(t.Context(), n.Settled("child").WorkItems[0].ID, api.Finish{}))
	Equal(t, n.Settled("parent").Active, []string{"after"})

	// Another database may have used the same id.
	_, err = n.ImportInstance(t.Context(), familyAt(family.StartedAt.Add(time.Hour)))
	Refused(t, err, api.AlreadyExists)
}

func TestAnImportTellsNobodyOfOldWorkAndHidesNothingFromTheAudit(t *testing.T) {
	n, family := openForImports(t)
	hook := NewHook(t)
	Must(n.PutWebhook(t.Context(), "all", api.PutWebhook{URL: hook.URL}))
	family.Children[0].At[0].DueAt = family.StartedAt
	Must(n.ImportInstance(t.Context(), family))
	Must(n.CancelInstance(t.Context(), n.Settled("child").ID, ""))
	for _, post := range hook.Until(func(posts []Post) bool { return len(posts) >= 3 }) {
		if post.Type == api.NoticeInstanceStarted || post.Type == api.NoticeItemOpened ||
			post.Type == api.NoticeItemOverdue || post.Type == api.NoticeInstanceCommented {
			t.Errorf("a notice %s went out", post.Type)
		}
	}
	first := Must(n.InstanceHistory(t.Context(), "parent", api.Paging{})).Items[1]
	Equal(t, []bool{first.Actor == "lin", first.At.Year() == 2020}, []bool{false, false})
}

func TestAnImportedRequestCanBeErasedAndIsNotBroughtBack(t *testing.T) {
	n, family := openForImports(t)
	family.Variables = model.Variables{"salary": 5}
	Must(n.ImportInstance(t.Context(), family))
	Must(n.CancelInstance(t.Context(), "parent", ""))
	n.Settled("child")
	Must(n.EraseInstance(t.Context(), "parent", api.Erase{Reason: "asked"}))
	OK(t, n.Settle(t.Context()))
	Equal(t, Must(n.ImportInstance(t.Context(), family)).Written, 0)
	_, err := n.Instance(t.Context(), "child")
	Equal(t, errors.Is(err, api.NotFound), true)
}

func TestOnlyAnAdminStartsInTheMiddleAndTheTrailShowsEachMove(t *testing.T) {
	n, _ := openForImports(t)
	start := api.StartInstance{DefinitionID: "caller", ID: "i", At: []string{"after"}}
	_, err := n.As("", "lin").StartInstance(t.Context(), start)
	Refused(t, err, api.Forbidden)
	Equal(t, Must(n.StartInstance(t.Context(), start)).Active, []string{"after"})
	move := api.Move{From: []string{"after"}, To: []string{"end"}, Reason: "signed on paper"}
	Equal(t, Must(n.MoveInstance(t.Context(), "i", move)).Status, api.StatusCompleted)
	trail := Must(n.Trail(t.Context(), "i", api.Paging{})).Items
	Equal(t, []api.Move{trail[0].MovedTo.Move, trail[0].MovedFrom.Move, trail[1].MovedTo.Move},
		[]api.Move{{To: []string{"after"}}, move, move})
}
