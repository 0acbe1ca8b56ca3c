package bpmn_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// imported is a file on an engine with a clock of its own.
type imported struct {
	*flowledgertest.Kit
	t     *testing.T
	admin api.Service
	id    string
}

func importWith(t *testing.T, options api.Import, files ...string) *imported {
	kit := flowledgertest.New(t)
	i := &imported{Kit: kit, t: t, admin: kit.Engine.Admin("")}
	for _, file := range files {
		Must(
			i.admin.SaveDraft(t.Context(), api.SaveDraft{File: api.File{Source: []byte(file), Import: options}, Publish: true}),
		)
	}
	return i
}

func (i *imported) start(variables model.Variables) *imported {
	i.id = i.Start("p", "lin", variables)
	return i
}

// answer has a worker give the result of a function of a job's inputs to the job's resultVariable.
func (i *imported) answer(job string, result func(inputs model.Variables) any) *imported {
	i.Handle(job, func(_ context.Context, job api.Job) (model.Variables, error) {
		name, _ := job.Inputs["resultVariable"].(string)
		return model.Variables{name: result(job.Inputs)}, nil
	})
	return i
}

func (i *imported) item() api.WorkItem { return i.Instance(i.id).WorkItems[0] }

func (i *imported) complete(variables model.Variables) *imported {
	i.t.Helper()
	_, err := i.admin.Finish(i.t.Context(), i.item().ID, api.Finish{Variables: variables})
	OK(i.t, err)
	return i
}

// expect compares the status and the open items, as "running task=assignee".
func (i *imported) expect(want string) *imported {
	i.t.Helper()
	i.Settle()
	shown := i.Instance(i.id)
	got := []string{string(shown.Status)}
	for _, item := range shown.WorkItems {
		got = append(got, strings.TrimSuffix(item.Node+"="+item.Assignee, "="))
	}
	if strings.Join(got, " ") != want {
		i.t.Fatalf("got %v with %v, want %s", got, shown.Incidents, want)
	}
	return i
}

func fork(yes, no string) string {
	return `<exclusiveGateway id="g"/>` + tasks("yes", "no") + conditional("g", "yes", yes) + conditional("g", "no", no)
}

func TestATaskOffersWhatItsGatewayReadsAndNoReject(t *testing.T) {
	file := process(`<userTask id="a" x:assignee="mia" x:formKey="embedded:leave"/>`+
		fork("${passed == 'true'}", "${passed == 'false' || days gt 3}"), "s a g")
	i := importWith(t, api.Import{}, file).start(nil)
	Equal(t, string(Must(json.Marshal(i.item().Form.Fields))),
		`[{"name":"passed","options":["true","false"]},{"name":"days"}]`)
	Equal(t, i.item().Form.Key, "embedded:leave")
	for _, finish := range []api.Finish{{Outcome: model.Reject}, {}} {
		_, err := i.Engine.As("", "mia").Finish(t.Context(), i.item().ID, finish)
		Equal(t, err != nil, true)
	}
	i.Finish(i.id, "a", "mia", api.Finish{Variables: model.Variables{"passed": false}})
	i.expect("running no").start(model.Variables{"passed": true}).complete(nil).expect("running yes")

	i = importWith(t, api.Import{ApproveReject: true}, file).start(nil)
	i.Finish(i.id, "a", "mia", api.Finish{Outcome: model.Reject})
	i.expect("rejected")
}

func TestABeanIsAskedOrMapped(t *testing.T) {
	file := process(`<userTask id="a" x:assignee="${orgService.bossOf(execution, who)}"/>`+
		fork("${limits.allow(amount)}", "${true}"), "s a g")
	variables := model.Variables{"who": "ana", "amount": 7}
	read := func(inputs model.Variables, name string) any { return inputs["variables"].(map[string]any)[name] }
	importWith(t, api.Import{}, file).
		answer("orgService", func(inputs model.Variables) any { return read(inputs, "who").(string) + "-boss" }).
		answer("limits", func(inputs model.Variables) any { return read(inputs, "amount") != 7 }).
		start(variables).expect("running a=ana-boss").complete(nil).expect("running no")
	importWith(t, api.Import{Map: []string{"orgService.bossOf=upper($2)", "limits.allow = $1 < 10"}}, file).
		start(variables).expect("running a=ANA").complete(nil).expect("running yes")
}

func TestEachRunAsksItsOwnQuestions(t *testing.T) {
	file := process(`<userTask id="a" x:assignee="${orgService.at(loopCounter)}">`+
		times("3", `<completionCondition>${voteService.done(nrOfCompletedInstances)}</completionCondition>`)+`</userTask>`+
		`<boundaryEvent id="b" attachedToRef="a">`+timer("timeDuration", "PT1H")+`</boundaryEvent>`+tasks("late"),
		"s a e", "b late")
	i := importWith(t, api.Import{}, file).
		answer("orgService", func(inputs model.Variables) any { return "mia" }).
		answer("voteService", func(inputs model.Variables) any { return inputs["nrOfCompletedInstances"] == 2 })
	i.start(nil).expect("running a=mia a=mia a=mia").complete(nil).expect("running a=mia a=mia").
		complete(nil).expect("completed")
	i.start(nil).Advance(time.Hour)
	i.expect("running late")
}

func TestAScriptIsTranslatedOrAJob(t *testing.T) {
	scripted := func(script string) string {
		return process(strings.Replace(fork(script, "${true}"), "<conditionExpression>",
			`<conditionExpression language="javascript">`, 1), "s g")
	}
	importWith(t, api.Import{}, scripted(`execution.getVariable("n") == true || word == false;`)).
		start(model.Variables{"n": 1}).expect("running yes").start(model.Variables{"n": 2, "word": "no"}).expect("running no")
	importWith(t, api.Import{}, scripted(`var x = Math.PI; x > 3`)).
		answer("script", func(inputs model.Variables) any { return inputs["scriptFormat"] == "javascript" }).
		start(nil).expect("running yes")
}

func TestListenersRunAsJobsIfAsked(t *testing.T) {
	file := process(`<userTask id="a" x:assignee="ana"><extensionElements><x:taskListener event="create" class="Assign"/>`+
		`<x:executionListener event="end" expression="${execution.setVariable('n', 1)}"/></extensionElements></userTask>`+
		fork("${n == 1}", "${true}"), "s a g")
	importWith(t, api.Import{}, file).start(nil).expect("running a=ana").complete(nil).expect("running yes")
	importWith(t, api.Import{Listeners: true}, file).
		answer("Assign",
			func(model.Variables) any { return map[string]any{"assignee": "bo"} }).start(nil).expect("running a=bo")
}

func TestAConnectorSetsWhatTheGatewayReads(t *testing.T) {
	i := importWith(t, api.Import{}, process(`<serviceTask id="a"><extensionElements><x:connector>`+
		`<x:connectorId>http-connector</x:connectorId><x:inputOutput><x:inputParameter name="url">u</x:inputParameter>`+
		`<x:outputParameter name="ok">${response == url}</x:outputParameter></x:inputOutput></x:connector>`+
		`</extensionElements></serviceTask>`+fork("${ok}", "${!ok}"), "s a g"))
	i.Handle("http-connector", func(_ context.Context, job api.Job) (model.Variables, error) {
		return model.Variables{"response": job.Inputs["url"]}, nil
	})
	i.start(nil).expect("running yes")
}

func TestConditionalEventsWaitAndInterrupt(t *testing.T) {
	on := func(name string) string {
		return `<conditionalEventDefinition><condition>${` + name + `}</condition></conditionalEventDefinition>`
	}
	i := importWith(t, api.Import{}, process(catching(on("paid"))+tasks("ship", "undo")+
		`<boundaryEvent id="b" attachedToRef="ship">`+on("void")+`</boundaryEvent>`, "s a ship", "b undo"))
	set := func(name string, value any) *imported {
		Must(i.admin.SetVariables(t.Context(), i.id, model.Variables{name: value}))
		return i
	}
	i.start(nil).expect("running")
	set("paid", true).expect("running ship")
	set("void", false).expect("running ship")
	set("void", true).expect("running undo")
	i.start(model.Variables{"paid": "soon"}).expect("faulted")
}

func TestACycleIsWorkedOutAndEnds(t *testing.T) {
	i := importWith(t, api.Import{}, process(beside(timer("timeCycle", "${cycle}"))+tasks("nudge"), "s a e", "b nudge"))
	in := func(after time.Duration) string { return i.Clock.Now().Add(after).Format(time.RFC3339) }
	for _, cycle := range []func() string{
		func() string { return "R2/PT1H" },
		func() string { return "R9/PT1H/" + in(150*time.Minute) },
		func() string { return "R/" + in(210*time.Minute) + "/PT1H" },
	} {
		i.start(model.Variables{"cycle": cycle()})
		for range 10 {
			i.Advance(30 * time.Minute)
		}
		i.expect("running a nudge nudge")
	}
}

func TestATriggerEndsAtItsEndDate(t *testing.T) {
	end := flowledgertest.NewClock().Now().Add(150 * time.Minute).Format(time.RFC3339)
	i := importWith(t, api.Import{}, strings.Replace(process("", "s e"), `<startEvent id="s"/>`,
		`<startEvent id="s">`+timer("timeCycle", "R9/PT1H/"+end)+`</startEvent>`, 1))
	for range 4 {
		i.Advance(time.Hour)
	}
	Equal(t, len(Must(i.admin.Instances(t.Context(), api.InstanceQuery{})).Items), 2)
}

func TestASignalStaysInItsInstanceAndAMessageIsNamedAtRunTime(t *testing.T) {
	const signal = `<signalEventDefinition signalRef="go"/>`
	i := importWith(t, api.Import{}, strings.Replace(process(catching(signal)+tasks("say", "heard", "told")+
		`<intermediateThrowEvent id="b">`+signal+`</intermediateThrowEvent><receiveTask id="m" messageRef="note"/>`,
		"s a heard", "s say b m told"), "<process",
		`<signal id="go" name="go" x:scope="processInstance"/><message id="note" name="note-${n}"/><process`, 1))
	other := i.start(nil).id
	i.start(model.Variables{"n": 7}).complete(nil).expect("running heard")
	Must(i.admin.SendMessage(t.Context(), api.Message{Name: "note-7", InstanceID: i.id}))
	i.expect("running heard told").id = other
	i.expect("running say")
}

func TestACalleeTakesWhatItsFormWouldRefuse(t *testing.T) {
	callee := strings.NewReplacer(
		`id="p"`,
		`id="callee"`,
		`<startEvent id="s"/>`,
		`<startEvent id="s"><extensionElements>`+
			`<x:formProperty id="n" type="long"/></extensionElements></startEvent>`,
	).Replace(process("", "s e"))
	importWith(t, api.Import{}, callee, process(`<callActivity id="a" calledElement="callee" x:inheritVariables="true"/>`,
		"s a e")).start(model.Variables{"n": "5"}).expect("completed")
}

func TestFlowablesMarkForTheInitiatorIsNoUser(t *testing.T) {
	importWith(t, api.Import{}, process(`<userTask id="a" x:assignee="$INITIATOR"/>`, "s a")).start(nil).
		expect("running a=lin")
}

func TestATaskThatEndsASubProcessOffersWhatFollowsIt(t *testing.T) {
	i := importWith(t, api.Import{}, process(`<subProcess id="a"><startEvent id="in"/><endEvent id="out"/>`+tasks("check")+
		flows("in check out")+`</subProcess>`+fork("${passed}", "${!passed}"), "s a g")).start(nil)
	Equal(t, i.item().Form.Fields[0].Name, "passed")
}

func TestAListenerOfARepeatingTaskRunsEachTime(t *testing.T) {
	i := importWith(t, api.Import{}, process(`<userTask id="a"><extensionElements><x:executionListener event="end" `+
		`expression="${execution.setVariable('n', n + 1)}"/></extensionElements>`+times("2", "")+`</userTask>`, "s a e"))
	i.start(model.Variables{"n": 0}).complete(nil).complete(nil).expect("completed")
	Equal[any](t, i.Instance(i.id).Variables["n"], 2)
}

func TestGroovyKeepsItsEqualityAndItsTruth(t *testing.T) {
	scripted := func(script string) *imported {
		return importWith(t, api.Import{}, process(strings.Replace(fork(script, "${true}"), "<conditionExpression>",
			`<conditionExpression language="groovy">`, 1), "s g"))
	}
	scripted("x == 5").start(model.Variables{"x": "5"}).expect("running no")
	scripted("!items").answer("script", func(model.Variables) any { return true }).start(nil).expect("running yes")
}

func TestADollarSignInAParameterStaysText(t *testing.T) {
	i := importWith(t, api.Import{}, process(`<userTask id="a" x:assignee="${who}"><extensionElements><x:inputOutput>`+
		`<x:inputParameter name="who">desk$1</x:inputParameter></x:inputOutput></extensionElements></userTask>`, "s a e"))
	i.start(nil).expect("running a=desk$1")
}
