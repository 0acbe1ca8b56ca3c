package graph

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/model"
)

// nodeType is what validation knows of a type of node.
type nodeType struct {
	// keys are those that have an effect on it, besides commonKeys.
	keys  string
	check func(subject, *Node)
}

const (
	commonKeys  = "id name description type join split bounds each"
	watcherKeys = " attachedTo listens interrupting"
)

var nodeTypes = map[model.NodeType]nodeType{
	model.Start:      {},
	model.Gateway:    {},
	model.End:        {"terminate outcome error", checkEnd},
	model.Task:       {"candidate assignee mode count quorum ifNobody excludeStarter form cc deadline", checkTask},
	model.Set:        {"values instanceName businessKey", nil},
	model.Service:    {"job inputs attempts backoff", checkService},
	model.Timer:      {"after at every cron timeZone times" + watcherKeys, checkTimer},
	model.Message:    {"message keep" + watcherKeys, checkMessage},
	model.Send:       {"message businessKey inputs", checkMessage},
	model.Call:       {"definitionId version inputs outputs inheritVariables returnVariables wait", checkCall},
	model.Scope:      {"nodes lines locals", checkScope},
	model.Error:      {"error" + watcherKeys, nil},
	model.Escalate:   {"escalation", nil},
	model.Escalation: {"escalation" + watcherKeys, nil},
	model.Log: {
		"text", func(s subject, n *Node) { s.require("text", n.Text != "", "an expression for what to record") },
	},
	model.Unsupported: {"", checkUnsupported},
}

// strayField is a field of model.Node that has no effect on some type.
type strayField struct {
	index int
	key   string
}

var strayFields = func() map[model.NodeType][]strayField {
	stray := map[model.NodeType][]strayField{}
	for name, t := range nodeTypes {
		keys := strings.Fields(commonKeys + " " + t.keys)
		for field := range reflect.TypeFor[model.Node]().Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains(keys, key) && name != model.Unsupported {
				stray[name] = append(stray[name], strayField{field.Index[0], key})
			}
		}
	}
	return stray
}()

func (v *validator) checkNode(n *Node) {
	s := v.atNode(n.Node)
	s.id("the id", n.ID)
	t, known := nodeTypes[n.Type]
	if !known {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(nodeTypes)),
			func(t model.NodeType) bool { return t == model.Unsupported })
		s.misshape("unknown_type", "type is %.60q; write %s", n.Type, alternatives(names))
		return
	}
	joins := oneOf(s, "join", n.Join, model.Xor, model.And, model.Or, model.First)
	splits := oneOf(s, "split", n.Split, model.Xor, model.And, model.Or, model.Race)
	v.misshapen = v.misshapen || !joins || !splits
	fields := reflect.ValueOf(n.Node).Elem()
	for _, stray := range strayFields[n.Type] {
		if !fields.Field(stray.index).IsZero() {
			s.warn("unused_key", "%q has no effect on a node of type %q; remove it, or change the type", stray.key, n.Type)
		}
	}
	eachExpression(n.Node, s.expression)
	if n.Each != nil {
		checkEach(s, n)
	}
	if t.check != nil {
		t.check(s, n)
	}
	v.checkWatcher(s, n)
	v.checkSplit(n)
}

func checkEach(s subject, n *Node) {
	switch n.Type {
	case model.Task, model.Service, model.Call, model.Scope:
		s.require("each.over", n.Each.Over != "" || n.Each.While != "",
			`an expression for a list or a number of runs, or add "each.while"`)
		if n.Each.As != "" && n.Each.As == n.Each.Index {
			s.fail("bad_value", "each.as and each.index are both %.130q; rename one", n.Each.As)
		}
	case model.Unsupported:
	default:
		s.fail("bad_value", `only a task, service, call or scope can have "each"; put this node into a scope that has it`)
	}
}

func checkEnd(s subject, n *Node) {
	if n.Error != "" && (n.Terminate || n.Outcome != "") {
		s.warn("unused_key",
			`an end that throws an error neither terminates nor gives an outcome; remove "error" or the others`)
	}
}

func checkService(s subject, n *Node) {
	s.require("job", n.Job != "", "the type of job that workers ask for")
	s.notNegative("attempts", n.Attempts)
	s.duration("backoff", n.Backoff)
}

func checkTimer(s subject, n *Node) {
	s.exactlyOne([]string{"after", "at", "every", "cron"}, n.After != "", n.At != "", n.Every != "", n.Cron != "")
	s.duration("after", n.After)
	s.repetition(n.Every, n.Cron, n.TimeZone, n.Times)
}

func checkMessage(s subject, n *Node) { s.require("message", n.Message != "", "the message's name") }

func checkCall(s subject, n *Node) {
	s.require("definitionId", n.DefinitionID != "", "the id of the definition to call")
	if n.DefinitionID != "" {
		s.id("definitionId", n.DefinitionID)
	}
	s.notNegative("version", n.Version.Number)
	if !n.waitsForChild() && len(n.Outputs) > 0 {
		s.warn("unused_key", `"outputs" has no effect on a call that does not wait; remove it, or "wait"`)
	}
}

func (n *Node) waitsForChild() bool { return n.Type == model.Call && (n.Wait == nil || *n.Wait) }

func checkScope(s subject, n *Node) {
	depth := 0
	for ; n != nil && depth <= model.MaxDepth+1; n = n.Parent {
		depth++
	}
	if depth == model.MaxDepth+1 {
		s.misshape("too_large", "scopes nest more than %d deep; move this one into a definition of its own and call it",
			model.MaxDepth)
	}
}

func checkUnsupported(s subject, n *Node) {
	reason := n.Reason
	if reason == "" {
		reason = "it cannot run; replace it with a node of another type"
	}
	s.misshape("unsupported", "%s", reason)
}
