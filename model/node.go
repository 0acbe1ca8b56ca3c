package model

import "iter"

// NodeType says what a node does.
type NodeType string

// The node types.
const (
	// Start is where a model or a scope begins. Each has exactly one.
	Start NodeType = "start"
	// End ends its token.
	End NodeType = "end"
	// Gateway only joins and splits.
	Gateway NodeType = "gateway"
	// Task waits for people.
	Task NodeType = "task"
	// Copy lets the people of its CC follow the instance, and goes on.
	Copy NodeType = "copy"
	// Set assigns variables.
	Set NodeType = "set"
	// Service offers a job to workers.
	Service NodeType = "service"
	// HTTP makes a request through a connection.
	HTTP NodeType = "http"
	// Timer waits for a time.
	Timer NodeType = "timer"
	// Message waits for a message.
	Message NodeType = "message"
	// Condition waits until its When holds.
	Condition NodeType = "condition"
	// Send sends a message, and goes on once it has been delivered.
	Send NodeType = "send"
	// Call runs another definition as a child instance.
	Call NodeType = "call"
	// Scope runs a sub-graph.
	Scope NodeType = "scope"
	// Error catches an error.
	Error NodeType = "error"
	// Escalate tells the nearest Escalation node, if there is one, and goes on.
	Escalate NodeType = "escalate"
	// Escalation catches what an Escalate node raises.
	Escalation NodeType = "escalation"
	// Compensate undoes the work of its scope, or of its Target, and then goes on.
	Compensate NodeType = "compensate"
	// Log records a Logged event.
	Log NodeType = "log"
	// Unsupported stands for an imported element that cannot run. It draws, and stops publishing.
	Unsupported NodeType = "unsupported"
)

// Gate is how a node joins its incoming lines or splits into its outgoing ones.
type Gate string

// The gates. An empty Gate means Xor.
const (
	Xor Gate = "xor"
	And Gate = "and"
	Or  Gate = "or"
	// Race is a split into timers and messages, of which the first cancels the others.
	Race Gate = "race"
	// First is a join that starts on the first token and cancels those still on their way to it.
	First Gate = "first"
)

// Node is one step. Which fields count depends on its Type.
type Node struct {
	ID          string   `json:"id"`
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description,omitempty"`
	Type        NodeType `json:"type"`
	Join        Gate     `json:"join,omitempty"`
	Split       Gate     `json:"split,omitempty"`
	// Each runs a task, service, http, call or scope several times.
	Each *Each `json:"each,omitempty"`

	// Terminate makes an end cancel everything else in its scope.
	Terminate bool `json:"terminate,omitempty"`
	// Outcome is what an end gives to its scope, or at the top level to the caller.
	Outcome Outcome `json:"outcome,omitempty"`
	// Error is the code that an end throws or an error node catches; the latter catches any without it.
	Error string `json:"error,omitempty"`
	// Escalation is the code that an escalate node raises or an escalation node catches.
	Escalation string `json:"escalation,omitempty"`

	// Candidate says who may work on a task.
	Candidate Rules `json:"candidate,omitempty"`
	// Assignee gives the person who holds an "any" task's item from the outset.
	Assignee       Expression `json:"assignee,omitempty"`
	Mode           Mode       `json:"mode,omitempty"`
	Count          Count      `json:"count,omitzero"`
	Quorum         Quorum     `json:"quorum,omitempty"`
	IfNobody       IfNobody   `json:"ifNobody,omitempty"`
	ExcludeStarter bool       `json:"excludeStarter,omitempty"`
	Form           *Form      `json:"form,omitempty"`
	CC             Rules      `json:"cc,omitempty"`
	Deadline       *Deadline  `json:"deadline,omitempty"`
	Remind         *Remind    `json:"remind,omitempty"`
	IfRepeated     IfRepeated `json:"ifRepeated,omitempty"`
	IfStarter      IfStarter  `json:"ifStarter,omitempty"`
	// DistinctFrom names tasks. Whoever decided at one of them cannot act on this one.
	DistinctFrom []string `json:"distinctFrom,omitempty"`
	// NoReject makes a task one that people complete. Nobody can reject it.
	NoReject bool `json:"noReject,omitempty"`

	// Values are what a set node assigns. All see the values from before the node.
	Values map[string]Expression `json:"values,omitempty"`
	// InstanceName makes a set node rename the instance.
	InstanceName Expression `json:"instanceName,omitempty"`
	// BusinessKey gives the instance a new key on a set node, and addresses the
	// message on a send node, which is a broadcast without it.
	BusinessKey Expression `json:"businessKey,omitempty"`

	// Job is the type of job that a service offers.
	Job string `json:"job,omitempty"`
	// Inputs are the variables that a service, call or send passes on, or that stand in an http node's Path.
	Inputs map[string]Expression `json:"inputs,omitempty"`
	// Attempts is how often a job may fail before it is an incident. Zero means 3.
	Attempts int      `json:"attempts,omitempty"`
	Backoff  Duration `json:"backoff,omitempty"`
	// Undo takes back the work of a service or an http node.
	Undo *Undo `json:"undo,omitempty"`
	// Target is the service, http, call or scope whose work a compensate node undoes.
	Target string `json:"target,omitempty"`

	// Connection is the id of what an http node calls.
	Connection string `json:"connection,omitempty"`
	// Method is POST by default if there is a Body, and else GET.
	Method string `json:"method,omitempty"`
	// Path follows the connection's URL. Each {name} in it is one of the Inputs, escaped.
	Path  string                `json:"path,omitempty"`
	Query map[string]Expression `json:"query,omitempty"`
	// Body is sent as JSON.
	Body Expression `json:"body,omitempty"`
	// Timeout is how long one attempt may take. Empty means 30 seconds.
	Timeout Duration `json:"timeout,omitempty"`

	// After is how long a timer waits. A timer has exactly one of After, At, Every, Cron and Cycle.
	After Duration `json:"after,omitempty"`
	// At gives an RFC 3339 time, a date, or a duration from now.
	At Expression `json:"at,omitempty"`
	// Every and Cron fire again and again on a timer that does not interrupt, and once on any other.
	Every    Duration `json:"every,omitempty"`
	Cron     string   `json:"cron,omitempty"`
	TimeZone string   `json:"timeZone,omitempty"`
	// Cycle gives an ISO 8601 repetition, "R[times]/[start/]duration[/end]", or a Quartz schedule. It is worked out for
	// each round.
	Cycle Expression `json:"cycle,omitempty"`
	// Times limits how often a timer repeats. Zero is no limit.
	Times int `json:"times,omitempty"`
	// Calendar makes a timer's duration count only that calendar's working time.
	Calendar string `json:"calendar,omitempty"`

	// Message is the name that a message node waits for or a send node sends.
	Message string `json:"message,omitempty"`
	// MessageFrom gives that name instead, when the node is entered. Only a message that comes later is heard.
	MessageFrom Expression `json:"messageFrom,omitempty"`
	// ToSelf makes a send node reach the nodes of its own instance that wait, and no others.
	ToSelf bool `json:"toSelf,omitempty"`
	// When is what a condition node waits for. Nil counts as false.
	When Expression `json:"when,omitempty"`
	// Keep, if false, makes a message node a signal: it hears only what comes
	// while it waits, and every such node hears it.
	Keep *bool `json:"keep,omitempty"`

	// AttachedTo makes a timer, message, condition, error or escalation live while that node is.
	AttachedTo string `json:"attachedTo,omitempty"`
	// Listens makes a timer, message, condition, error or escalation live while the scope
	// that holds it, or the instance, is. It has no incoming line.
	Listens bool `json:"listens,omitempty"`
	// Interrupting, unless false, makes an attached node cancel its host and a
	// listening one everything else in its scope.
	Interrupting *bool `json:"interrupting,omitempty"`

	// DefinitionID is the callee.
	DefinitionID string `json:"definitionId,omitempty"`
	Version      Pin    `json:"version,omitzero"`
	// Outputs assign the caller's variables from expressions over the child's, which
	// also see its declared outputs as one object, childOutputs. Those of an http node see response.
	Outputs map[string]Expression `json:"outputs,omitempty"`
	// InheritVariables gives a call's child, or a send node's message, a copy of all the variables.
	InheritVariables bool `json:"inheritVariables,omitempty"`
	// ReturnVariables takes all the child's variables back when it completes.
	ReturnVariables bool `json:"returnVariables,omitempty"`
	// Wait, if false, lets the caller go on once the child has started.
	Wait *bool `json:"wait,omitempty"`

	// Nodes and Lines are a scope's sub-graph.
	Nodes []Node `json:"nodes,omitempty"`
	Lines []Line `json:"lines,omitempty"`
	// Locals are variables that exist only inside a scope, with their first values.
	Locals map[string]Expression `json:"locals,omitempty"`

	// Text gives what a log node records.
	Text Expression `json:"text,omitempty"`

	// Reason says why an unsupported node cannot run.
	Reason string `json:"reason,omitempty"`

	// Bounds is where the node's author drew it.
	Bounds *Box `json:"bounds,omitempty"`
}

// Each repeats a node. Inside a run, and in While and Until, expressions also
// see eachTotal, eachDone and eachActive. A run that ends with any outcome but
// the normal one cancels the others and gives that outcome to the node.
type Each struct {
	// Over gives a list, or a whole number of runs. With none, the node is skipped.
	Over Expression `json:"over,omitempty"`
	// As and Index name a run's local variables for its element and its number, from 0.
	As         string `json:"as,omitempty"`
	Index      string `json:"index,omitempty"`
	Sequential bool   `json:"sequential,omitempty"`
	// Reread takes each run's element from the list as it is when that run begins. The number of runs stays.
	Reread bool `json:"reread,omitempty"`
	// While is checked before each run, and makes the runs sequential. Over is optional with it.
	While Expression `json:"while,omitempty"`
	// Until is checked after each run. Once it holds, the other runs are cancelled.
	Until Expression `json:"until,omitempty"`
}

// AllNodes yields every node in file order, each scope before its contents.
// The pointers lead into the model.
func (m *Model) AllNodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { walk(m.Nodes, yield) }
}

func walk(nodes []Node, yield func(*Node) bool) bool {
	for i := range nodes {
		if !yield(&nodes[i]) || !walk(nodes[i].Nodes, yield) {
			return false
		}
	}
	return true
}
