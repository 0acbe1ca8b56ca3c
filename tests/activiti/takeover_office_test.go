package activiti_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/internal/cli/takeover"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func leaveFile(body string) string {
	return strings.ReplaceAll(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" `+
		`xmlns:a="http://activiti.org/bpmn" targetNamespace="t"><process id="leave" name="Leave"><startEvent id="start"/>`+
		`<sequenceFlow id="a" sourceRef="start" targetRef="boss"/>`+
		`<userTask id="boss" name="Boss of ${who}" a:assignee="mia"/>`+
		`<sequenceFlow id="b" sourceRef="boss" targetRef="hr"/>`+body+
		`<sequenceFlow id="c" sourceRef="hr" targetRef="end"/><endEvent id="end"/></process></definitions>`, "><", ">\n<")
}

var (
	firstLeave  = leaveFile(`<userTask id="hr" a:candidateGroups="hr" a:dueDate="P1D"/>`)
	secondLeave = leaveFile(`<userTask id="hr" a:candidateUsers="ana,bo"/>`)
	// brokenLeave runs there, and not here.
	brokenLeave = leaveFile(`<userTask id="hr" a:assignee="${authenticatedUserId}"/>`)
)

// office is an old engine with a week of work in it, and an empty server.
type office struct {
	oldEngine
	*flowledgertest.Kit
	t *testing.T
	// began is the old engine's first day.
	began, now time.Time
	// These are the ids of its requests.
	finished, cancelled, overdue, claimed, suspended, typed, opaque, broken, assisted string
}

func (o *office) do(step order) standing {
	o.t.Helper()
	o.now = o.now.Add(time.Minute)
	step.Now, step.Holds = o.now.UnixMilli(), true
	answer := o.obey(o.t, step)
	if answer.Failure != "" {
		o.t.Fatal(step.Verb, ": ", answer.Failure)
	}
	return answer
}

func (o *office) ask(key string) string {
	return o.do(order{Verb: "start", Key: "leave", Name: key, Variables: model.Variables{"who": "林"}}).ID
}

func (o *office) approve() standing {
	return o.do(order{Verb: "complete", Name: "boss", Assignee: "mia"})
}

func (o *office) work() {
	o.do(order{Verb: "deploy", Source: firstLeave})
	o.finished = o.ask("L-1")
	o.do(order{Verb: "comment", Name: "boss", Assignee: "mia", Source: "同意"})
	o.approve()
	o.do(order{Verb: "comment", Name: "hr", Source: "Any news?"})
	o.do(order{Verb: "complete", Name: "hr"})
	o.overdue = o.ask("L-2")
	o.approve()
	o.do(order{Verb: "deploy", Source: firstLeave + "\n"}) // The same model again.
	o.cancelled = o.ask("L-3")
	o.do(order{Verb: "cancel", Source: "not needed"})
	o.do(order{Verb: "deploy", Source: brokenLeave})
	o.broken = o.ask("L-4")
	o.do(order{Verb: "deploy", Source: secondLeave})
	o.claimed = o.ask("L-5")
	o.do(order{Verb: "claim", Key: o.approve().Tasks[0].ID, Assignee: "bo"})
	o.assisted = o.ask("L-9")
	o.do(order{Verb: "divide", Name: "boss", Assignee: "mia"})
	o.suspended = o.ask("L-6")
	o.do(order{Verb: "suspend"})
	o.typed = o.ask("L-7")
	o.do(order{Verb: "set", Name: "plain"})
	if strings.HasPrefix(o.name, "flowable") {
		o.do(order{Verb: "set", Name: "times"})
	}
	o.opaque = o.ask("L-8")
	o.do(order{Verb: "set", Name: "own"})
	if o.name != "activiti7" {
		o.do(order{Verb: "hire", Assignee: "mia", Name: "美", Source: "陈", Key: "hr"})
	}
}

func testAnOffice(t *testing.T, old oldEngine) {
	o := &office{oldEngine: old, Kit: flowledgertest.New(t), t: t}
	o.began = o.Clock.Now().AddDate(0, 0, -7)
	o.now = o.began
	o.work()
	admin, options := o.Engine.Admin(""), old.options()
	options.History = true

	options.DryRun = true
	trial := flowledgertest.New(t).Engine.Admin("")
	tried := Must(takeover.Run(t.Context(), trial, options))
	Equal(t, len(Must(trial.Instances(t.Context(), api.InstanceQuery{})).Items), 0)

	options.DryRun = false
	first := Must(takeover.Run(t.Context(), admin, options))
	Equal(t, strings.ToLower(strings.ReplaceAll(first.Source, " ", "")), old.name)
	Equal(t, []int{first.Moved, first.Left, tried.Moved, tried.Left}, []int{6, 3, 6, 3})
	Equal(t, first.Obstacles, []*takeover.Finding{
		{
			Count:    1,
			Examples: []string{o.assisted},
			Text:     "one of its tasks has a sub-task, which no diagram shows; finish that there",
		},
		{Count: 1, Examples: []string{o.opaque}, Text: "the variable sampleClaim cannot be read: it holds a Java object " +
			"of the class Samples$Claim; leave it behind with --drop-variable"},
		{Count: 1, Examples: []string{o.broken}, Text: "version 3 of leave does not run here"},
	})
	Equal(t, first.Differences(), []takeover.Inbox{{ID: "helper", There: 1}, {ID: "mia", There: 5, Here: 2}})
	o.checkRunning()
	o.checkHistory()
	o.checkVariables()

	// The same again, with the two cures.
	Must(admin.Finish(t.Context(), o.Instance(o.overdue).WorkItems[0].ID, api.Finish{}))
	options.Drop, options.Replacements = []string{"sampleClaim"}, map[string][]byte{"leave:3": []byte(firstLeave)}
	again := Must(takeover.Run(t.Context(), admin, options))
	Equal(t, []int{again.Moved, again.Present, again.Left}, []int{2, 6, 1})
	Equal(t, again.Differences(), []takeover.Inbox{
		{ID: "helper", There: 1}, {ID: "hr", IsGroup: true, There: 1}, {ID: "mia", There: 5, Here: 4},
	})
	published := Must(admin.Definition(t.Context(), "leave", api.Published))
	Equal(t, fmt.Sprint(published.Version, published.IsSuspended), "2 false")
	Equal(t, o.Instance(o.overdue).Status, api.StatusCompleted)

	// Files that read differently now are published, and what the office has published itself stays in force.
	o.Deploy([]byte(strings.Replace(secondLeave, `name="Leave"`, `name="Our own"`, 1)))
	options.Import.ApproveReject = true
	Equal(t, Must(takeover.Run(t.Context(), admin, options)).Present, 8)
	Equal(t, Must(admin.Definition(t.Context(), "leave", api.Published)).Name, "Our own")
}

func (o *office) checkRunning() {
	t := o.t
	overdue := o.Instance(o.overdue)
	item := overdue.WorkItems[0]
	Equal(t, fmt.Sprint(overdue.Version, " ", overdue.BusinessKey, " ", overdue.Starter), "1 L-2 lin")
	Equal(t, fmt.Sprint(item.Candidates.GroupIDs, item.Overdue), "[hr] true")
	Equal(t, item.CreatedAt, o.began.Add(8*time.Minute))
	Equal(t, item.DueAt.Sub(item.CreatedAt), 24*time.Hour)
	claimed := o.Instance(o.claimed)
	Equal(t, fmt.Sprint(claimed.Version, claimed.WorkItems[0].Candidates.UserIDs, claimed.WorkItems[0].Assignee),
		"2 [ana bo]bo")
	Equal(t, o.Instance(o.suspended).Status, api.StatusSuspended)
	Equal(t, o.Instance(o.typed).WorkItems[0].Name, "Boss of 林")
	if o.name != "activiti7" {
		mia := Must(o.Engine.Admin("").User(t.Context(), "mia"))
		Equal(t, fmt.Sprint(mia.Name, mia.Groups, mia.Email), "陈美[hr]mia@example.com")
	}
}

func (o *office) checkHistory() {
	t, admin := o.t, o.Engine.Admin("")
	finished := o.Instance(o.finished)
	Equal(t, []time.Time{*finished.StartedAt, *finished.EndedAt},
		[]time.Time{o.began.Add(2 * time.Minute), o.began.Add(6 * time.Minute)})
	var told []string
	for _, visit := range Must(admin.Trail(t.Context(), o.finished, api.Paging{})).Items {
		told = append(told, fmt.Sprint(visit.Node, " ", visit.Imported))
		for _, item := range visit.WorkItems {
			told = append(told, fmt.Sprint(item.By, " ", item.Comment, " ", item.ClosedAt.Sub(item.CreatedAt)))
		}
	}
	Equal(t, told, []string{"start true", "boss true", "mia 同意 2m0s", "hr true", "system  2m0s", "end true"})
	remark := Must(admin.Comments(t.Context(), o.finished, api.Paging{})).Items[0]
	Equal(t, fmt.Sprint(remark.Actor, " ", remark.Text, " ", remark.At.Sub(o.began)), "lin Any news? 5m0s")
	cancelled := o.Instance(o.cancelled)
	Equal(t, fmt.Sprint(cancelled.Status, " ", cancelled.Cause.Comment), "cancelled not needed")

	query := api.InstanceQuery{
		Search: api.Search{Words: "l-1", From: o.began.Format(time.DateOnly), To: o.now.Format(time.RFC3339)},
	}
	found := Must(admin.Instances(t.Context(), query)).Items
	Equal(t, []string{found[0].ID, found[0].ImportedFrom}, []string{o.finished, finished.ImportedFrom})
	done := Must(o.Engine.As("", "mia").Inbox(t.Context(), api.InboxQuery{View: api.InboxDone}))
	Equal(t, len(done.Items), 3)
}

func (o *office) checkVariables() {
	variables := o.Instance(o.typed).Variables
	Equal(o.t, variables["sampleLongText"], any(strings.Repeat("请假😀", 9000)))
	Equal(o.t, variables["sampleLongJson"], any(map[string]any{"a": strings.Repeat("é", 9000)}))
	if strings.HasPrefix(o.name, "flowable") {
		Equal(o.t, fmt.Sprint(variables["sampleDay"], " ", variables["sampleHour"]), "2030-01-31 2030-01-31T08:00:00Z")
	}
	for _, name := range []string{"LongText", "LongJson", "Day", "Hour"} {
		delete(variables, "sample"+name)
	}
	Equal(o.t, string(Must(json.Marshal(variables))), `{"sampleDate":"2030-03-17T17:46:40.123Z","sampleDecimal":-1234.5,`+
		`"sampleDouble":0.1,"sampleEmpty":[],"sampleJson":{"a":1},"sampleLong":9223372036854775807,"sampleNested":{`+
		`"arrays":[[1,2],["s"]],"maps":[{"k":true},{"t":1}],"numbers":[1,-2,0.1,"c",-1,10,"1970-01-01T00:00:00Z"],`+
		`"set":["b","a"],"twice":[["x"],["x"],null],"wrapped":["one"]},"sampleNull":null,"sampleShort":-3,`+
		`"sampleText":"请假","sampleTrue":true,"sampleUuid":"00000000-0000-0001-0000-000000000002","who":"林"}`)
}
