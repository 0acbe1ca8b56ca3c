package elsa

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

const unmatchedStatus = "Unmatched status code"

// sendRequest converts SendHttpRequest, which holds an activity for each status, and FlowSendHttpRequest, which has a
// port for each.
func (b *body) sendRequest(a *activity) {
	request := foreign.Request{
		Method: b.fixed(a, "method"), URL: b.input(a, "url"), Body: b.input(a, "content"),
		ContentType: b.fixed(a, "contentType"), Headers: b.headerNames(a),
	}
	if text, isText := request.Body.Text(); isText && text == "" {
		request.Body = term.Constant(nil)
	}
	if b.binding(a.json.get("result"))+b.binding(a.json.get("responseHeaders")) != "" {
		a.fail(errors.New("only the status and the content of an answer are kept here; bind statusCode or parsedContent"))
	}
	statuses := b.expectedStatuses(a)
	if a.err == nil {
		a.fail(b.Call(a.Node, a.json.line, request))
	}
	if a.err != nil {
		a.anyPort = true
		return
	}
	b.keepAnswer(a)
	if len(statuses) == 0 && a.json.get("unmatchedStatusCode") == nil {
		b.Warn(foreign.Assumed, a.ID, a.json.line,
			"only a 2xx goes on: a 5xx or no answer is tried again, and any other status throws HTTP_404 and so on")
		return
	}
	b.Warn(foreign.Assumed, a.ID, a.json.line, "a 5xx, 408, 429 or no answer takes none of its branches: it is tried "+
		"again, and then is an incident. Outside 2xx there is no content, and a status that is not expected counts as 0")
	status := b.gatherStatus(a, statuses)
	if a.kind == "SendHttpRequest" {
		b.runCases(a, status)
	} else if a.inFlowchart {
		offerStatusPorts(a, status, statuses)
	}
}

// headerNames takes nothing else of the headers, so what cannot be translated there stands in no way.
func (b *body) headerNames(a *activity) []string {
	scratch := &activity{Node: a.Node, json: a.json}
	wanted := len(b.wanted)
	defer func() { b.wanted = b.wanted[:wanted] }()
	members, _ := b.input(scratch, "requestHeaders").Members()
	names := slices.Collect(maps.Keys(members))
	if scratch.err != nil {
		names, scratch.err = append(names, "those that requestHeaders works out"), nil
	}
	authorization := b.input(scratch, "authorization")
	if text, isText := authorization.Text(); scratch.err != nil ||
		authorization.Kind != term.Nil && (!isText || text != "") {
		names = append(names, "Authorization")
	}
	return names
}

func (b *body) expectedStatuses(a *activity) (statuses []int) {
	var written []string
	if a.kind == "FlowSendHttpRequest" {
		written = b.list(a, "expectedStatusCodes")
	}
	for _, option := range a.json.get("expectedStatusCodes").items() {
		if a.kind == "SendHttpRequest" {
			written = append(written, option.get("statusCode").text())
		}
	}
	for _, text := range written {
		status, err := strconv.Atoi(text)
		if err != nil {
			a.fail(fmt.Errorf("the expected status %.20q is not a number; correct it", text))
		}
		statuses = append(statuses, status)
	}
	return slices.Compact(slices.Sorted(slices.Values(statuses)))
}

var answerOutputs = map[string]term.Term{
	"StatusCode":    term.Builtin(term.Number, "response.status"),
	"ParsedContent": term.Builtin(term.Unknown, "response.body"),
}

func (b *body) keepAnswer(a *activity) {
	for output, value := range answerOutputs {
		if bound := b.binding(a.json.get(strings.ToLower(output[:1]) + output[1:])); bound != "" {
			b.store(&a.Outputs, bound, value)
		}
	}
	a.keeper = a.ID
	a.keep = func(node *model.Node, output, variable string) bool {
		value, isKept := answerOutputs[output]
		if isKept {
			foreign.Assign(&node.Outputs, variable, value)
		}
		return isKept
	}
}

// gatherStatus leads the answers that go on, and those that throw, to one gateway, which becomes the activity's exit.
// It gives the variable that holds the status there.
func (b *body) gatherStatus(a *activity, statuses []int) term.Term {
	variable := pascal(a.ID) + ".StatusCode"
	foreign.Assign(&a.Outputs, variable, answerOutputs["StatusCode"])
	a.exit = b.after(a.Node, "status", model.Node{Type: model.Gateway})
	catch := func(code string, status int) {
		caught := b.Helper(a.ID, "error", model.Node{Type: model.Error, AttachedTo: a.ID, Error: code})
		set := b.after(caught, "status", model.Node{Type: model.Set})
		foreign.Assign(&set.Values, variable, term.Constant(status))
		if bound := b.binding(a.json.get("statusCode")); bound != "" {
			b.store(&set.Values, bound, term.Constant(status))
		}
		b.Link(set, a.exit)
	}
	for _, status := range statuses {
		if status >= 300 && status < 500 && status != 408 && status != 429 {
			catch(fmt.Sprint("HTTP_", status), status)
		}
	}
	catch("", 0)
	return term.Variable(variable)
}

func isStatus(status term.Term, code int) model.Expression {
	return term.Binary(term.Bool, status, "==", term.Constant(code)).Expression()
}

// runCases runs the activity for the status, and goes on after it.
func (b *body) runCases(a *activity, status term.Term) {
	choice, after := a.exit, &model.Node{ID: b.NewID(a.ID + ":after"), Type: model.Gateway}
	for _, option := range a.json.get("expectedStatusCodes").items() {
		code, _ := strconv.Atoi(option.get("statusCode").text()) // It has been checked.
		line := model.Line{From: choice.ID, Name: strconv.Itoa(code), Condition: isStatus(status, code)}
		b.branch(line, option.get("activity"), after)
	}
	b.branch(model.Line{From: choice.ID, Default: true}, a.json.get("unmatchedStatusCode"), after)
	a.exit = nil
	if slices.ContainsFunc(b.Lines, func(line model.Line) bool { return line.To == after.ID }) {
		a.exit = b.Add(*after, a.json.line)
	}
}

// offerStatusPorts gives the port of the status, and Done beside it.
func offerStatusPorts(a *activity, status term.Term, statuses []int) {
	var expected []term.Term
	for _, code := range statuses {
		a.ports = append(a.ports, port{name: strconv.Itoa(code), condition: isStatus(status, code)})
		expected = append(expected, term.Constant(code))
	}
	unmatched := term.Not(term.Binary(term.Bool, status, "in", term.List(expected...)))
	a.ports = append(a.ports, port{name: unmatchedStatus, condition: unmatched.Expression()}, port{name: done})
	a.exit.Split, a.portNames = model.Or, map[string]bool{}
	for _, p := range a.ports {
		a.portNames[p.name] = true
	}
}
