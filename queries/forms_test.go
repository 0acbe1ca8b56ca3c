package queries_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/text/story"
	"github.com/flowledger/flowledger/model"
)

type vars = model.Variables

// deployYAML publishes a model whose nodes, one a line, stand in a row between a start and an end, unless it has
// lines of its own.
func deployYAML(n Node, id, keys string, nodes ...string) {
	n.T.Helper()
	source, row := keys+"\nnodes:\n- {id: start, type: start}\n- {id: end, type: end}\n", []string{"start"}
	for _, node := range nodes {
		name, rest, _ := strings.Cut(node, ": ")
		if !strings.Contains(rest, "type: ") || strings.HasPrefix(rest, "candidate") {
			rest = "type: task, " + rest
		}
		source, row = source+"- {id: "+name+", "+rest+"}\n", append(row, name)
	}
	if !strings.Contains(keys, "\nlines:") {
		source += "lines:\n"
		for i, to := range append(row[1:], "end") {
			source += "- {from: " + row[i] + ", to: " + to + "}\n"
		}
	}
	_, err := n.SaveDraft(n.T.Context(),
		api.SaveDraft{File: api.File{Source: []byte(source)}, DefinitionID: id, Publish: true})
	if refusal, refused := errors.AsType[*api.Error](err); refused {
		n.T.Fatalf("%v: %+v", err, refusal.Problems)
	}
	OK(n.T, err)
}

func by(users string) string { return "candidate: {userIds: [" + users + "]}" }

func startAs(n Node, user, id string, variables vars) api.Instance {
	return Must(n.As("", user).StartInstance(n.T.Context(), api.StartInstance{DefinitionID: id, Variables: variables}))
}

// finishAs finishes the first open item of an instance.
func finishAs(n Node, user, id string, variables vars) api.Instance {
	return Must(n.As("", user).Finish(n.T.Context(), n.Settled(id).WorkItems[0].ID, api.Finish{Variables: variables}))
}

// send makes a request with a token, for a person unless that is empty.
func send(n Node, token, person, route, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request, answer := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	if person != "" {
		request.Header.Set("Flowledger-User", person)
	}
	n.Handler().ServeHTTP(answer, request)
	return answer
}

func TestTheNameFollowsTheInputsUnlessSomeoneGaveOne(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", "name: Leave\ntitle: 'text(days + 0) + \" days\"'\ninputs: [{name: days, type: integer}]",
		"a: "+by("ana")+", form: {edit: [days]}", `rename: type: set, instanceName: '"Fixed"'`, "b: "+by("ana"))
	after := func(id string, days int) string {
		Must(n.SetVariables(ctx, id, vars{"days": days}))
		return n.Settled(id).Name
	}
	run := startAs(n, "lin", "d", vars{"days": 2})
	Equal(t, []string{run.Name, run.WorkItems[0].InstanceName, after(run.ID, 3)}, []string{"2 days", "2 days", "3 days"})
	Equal(t, []string{finishAs(n, "ana", run.ID, vars{"days": 4}).Name, after(run.ID, 5)}, []string{"Fixed", "Fixed"})

	named := Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Name: "Leave", Variables: vars{"days": 2}}))
	Equal(t, after(named.ID, 3), "Leave")
	// A title that cannot be worked out stops nothing.
	blank := n.Begin("d")
	Equal(t, []string{blank.Name, after(blank.ID, 1)}, []string{"Leave", "1 days"})
}

func TestWithStrictVariablesAnApplicationSetsOnlyWhatThePersonCould(t *testing.T) {
	n, ctx := Open(t, engine.Config{AdminToken: RootToken}), t.Context()
	for id, want := range map[string]int{"loose": http.StatusCreated, "strict": http.StatusUnprocessableEntity} {
		deployYAML(n, id, fmt.Sprintf("options: {strictVariables: %t}", id == "strict"), "a: "+by("ana"))
		body := `{"definitionId": "` + id + `", "variables": {"approved": true}}`
		Equal(t, send(n, RootToken, "lin", "POST /v1/instances", body).Code, want)
		Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: id, Variables: vars{"approved": true}}))
	}
}

func TestAComputedInputCannotBeSentToGetPastTheStarters(t *testing.T) {
	n := Open(t, engine.Config{})
	deployYAML(n, "d",
		"starters: {userIds: [lin], when: total < 100}\ninputs: [{name: price}, {name: total, value: price * 2}]")
	Equal(t, startAs(n, "lin", "d", vars{"price": 10}).Status, api.StatusCompleted)
	forged := api.StartInstance{DefinitionID: "d", Variables: vars{"price": 1000, "total": 1}}
	Refused(t, Failure(n.As("", "lin").StartInstance(t.Context(), forged)), api.Forbidden)
}

func TestAPendingInstanceIsCheckedAgainAsItStarts(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", "inputs: [{name: day, type: date, required: true}]")
	start := api.StartInstance{DefinitionID: "d", Variables: vars{"day": "2026-03-01"}, Start: new(false)}
	id := Must(n.StartInstance(ctx, start)).ID
	Must(n.RemoveVariables(ctx, id, []string{"day"}))
	refusal := RefusalOf(t, Failure(n.StartPending(ctx, id, api.Choices{})), api.InvalidInput)
	Equal(t, refusal.Errors, []api.FieldError{{Field: "day", Code: api.FaultRequired, Message: "is required"}})
}

func TestTheTrailShowsWhoChangedWhatFromWhat(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", "inputs: [{name: price, label: Price, type: decimal}, {name: why, visibleTo: []}]",
		"a: "+by("ana")+", form: {edit: [price, why]}", "b: "+by("bo"))
	run := startAs(n, "lin", "d", vars{"price": 10})
	Equal(t, len(Must(n.As("", "ana").WorkItem(ctx, run.WorkItems[0].ID)).Editable), 2)
	finishAs(n, "ana", run.ID, vars{"price": 8.1, "why": "dear"})
	price, why := api.FieldChange{
		Field: "price", Label: "Price", From: 10, To: 8.1,
	}, api.FieldChange{
		Field: "why", To: "dear",
	}
	for user, want := range map[string][]api.FieldChange{"lin": {price, why}, "bo": {price}} {
		item := Must(n.As("", user).Trail(ctx, run.ID, api.Paging{})).Items[1].WorkItems[0]
		Equal(t, []any{item.By, item.Changes}, []any{"ana", want})
	}
	history := Must(n.As("", "bo").InstanceHistory(ctx, run.ID, api.Paging{})).Items
	Contains(t, fmt.Sprint(Pluck(story.Tell(history, story.Options{}), func(l story.Line) string { return l.Text })),
		"ana (via admin) changed price from 10 to 8.1.")
}

func TestThoseWhoReadARequestCommentOnItEvenAfterItsEnd(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", "", "a: "+by("ana"))
	id, ana, once := startAs(n, "lin", "d", nil).ID, n.As("", "ana"), api.WithIdempotencyKey(ctx, "k")
	first := Must(ana.AddComment(once, id, api.NewComment{Text: "Which project?"}))
	finishAs(n, "ana", id, nil)
	second := Must(n.As("", "lin").AddComment(ctx, id, api.NewComment{Text: "Apollo."}))
	Equal(t, Must(ana.AddComment(once, id, api.NewComment{Text: "Which project?"})), first)

	page := Must(ana.Comments(ctx, id, api.Paging{Limit: 1}))
	rest := Must(ana.Comments(ctx, id, api.Paging{Cursor: page.Next}))
	Equal(t, []any{page.Items, rest.Items, rest.Next}, []any{[]api.Comment{first}, []api.Comment{second}, ""})
	Refused(t, Failure(ana.AddComment(ctx, id, api.NewComment{Text: " "})), api.InvalidRequest)
	Refused(t, Failure(n.As("", "eve").AddComment(ctx, id, api.NewComment{Text: "Hello"})), api.NotFound)
	Equal(t, Must(n.WhatIf(ctx, "d", api.WhatIf{})).Diverged, nil)
}

func TestAnAuditorSeesEveryFieldAndCommentsOnlyAsAnyUserMay(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	deployYAML(n, "d", "inputs: [{name: why, visibleTo: []}]", "a: "+by("ana"))
	Must(n.PutUser(ctx, "aud", api.PutUser{Roles: []api.Role{api.RoleAuditor}}))
	token := Must(n.CreateToken(ctx, api.CreateToken{User: "aud"})).Token
	for starter, want := range map[string]int{"lin": http.StatusForbidden, "aud": http.StatusCreated} {
		path := "/v1/instances/" + startAs(n, starter, "d", vars{"why": "zymosis"}).ID
		Contains(t, send(n, token, "", "GET "+path, "").Body.String(), "zymosis")
		Equal(t, send(n, token, "", "POST "+path+"/comments", `{"text": "Why?"}`).Code, want)
	}
}
