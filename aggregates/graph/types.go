package graph

import "github.com/flowledger/flowledger/model"

// nodeTypes registers the types of node. Each is described in a file of its own.
var nodeTypes = map[model.NodeType]nodeType{
	model.Call:        callType,
	model.Compensate:  compensateType,
	model.Condition:   conditionType,
	model.Copy:        copyType,
	model.End:         endType,
	model.Error:       errorType,
	model.Escalate:    escalateType,
	model.Escalation:  escalationType,
	model.Gateway:     gatewayType,
	model.HTTP:        httpType,
	model.Log:         logType,
	model.Message:     messageType,
	model.Scope:       scopeType,
	model.Send:        sendType,
	model.Service:     serviceType,
	model.Set:         setType,
	model.Start:       startType,
	model.Task:        taskType,
	model.Timer:       timerType,
	model.Unsupported: unsupportedType,
}

// nodeType is what holds for every node of a type.
type nodeType struct {
	// keys are those that have an effect on it, besides commonKeys and, if it watches, watcherKeys.
	keys string
	// read takes those keys from a node as it was written.
	read func(*model.Node) Spec
	// repeats means that it may have "each".
	repeats bool
	// watches means that it may be attached or listening.
	watches bool
	// setsOff holds the types of node that can fire while they are attached to it.
	setsOff []model.NodeType
}

const (
	commonKeys  = "id name description type join split bounds each"
	watcherKeys = "attachedTo listens interrupting"
)

var (
	waits       = []model.NodeType{model.Timer, model.Message, model.Condition}
	allWatchers = []model.NodeType{model.Timer, model.Message, model.Condition, model.Error, model.Escalation}
)

// Spec is the part of a node that only its type has.
type Spec interface {
	// expressions shows each of its expressions, so that they are compiled and checked.
	expressions(visit visitor)
	// check reports what else is wrong with its keys.
	check(s subject, n *Node)
	// gives reports whether the node may end with an outcome other than the normal one.
	gives(n *Node, outcome model.Outcome) bool
}

// defaults is embedded in a Spec that leaves something as it is: no expressions, nothing to check, and only the
// normal outcome.
type defaults struct{}

func (defaults) expressions(visitor)             {}
func (defaults) check(subject, *Node)            {}
func (defaults) gives(*Node, model.Outcome) bool { return false }
