package events

import "github.com/flowledger/flowledger/model"

var flowFacts = []factType{
	of[NodeEntered](), of[NodeLeft](), of[NodePassed](), of[NodesCancelled](), of[TokensHalted](), of[TokensRestored](),
	of[ScopeReopened](), of[EachBegan](), of[OutcomeGiven](), of[VariablesSet](), of[Logged](), of[IncidentRaised](),
	of[RunPaused]().since(2), of[RunContinued]().since(2), of[VariablesRemoved]().since(2),
}

// VisitID numbers an instance's visits to nodes from 1. As a scope, 0 is the instance itself.
type VisitID int

// Step is the visit that a fact concerns.
type Step struct {
	Visit VisitID `json:"visit"`
	Node  string  `json:"node"`
}

// Stepped is a fact about a visit.
type Stepped interface{ Where() Step }

// Where gives the visit.
func (s Step) Where() Step { return s }

// TokenID names a token: a visit puts at most one on each line.
type TokenID struct {
	Line string  `json:"line"`
	From VisitID `json:"from"`
}

// Token is on its way to a node, or parked at its join.
type Token struct {
	TokenID
	To    string  `json:"to"`
	Scope VisitID `json:"scope,omitempty"`
}

// Exit is a line taken.
type Exit struct {
	Line string `json:"line"`
	To   string `json:"to"`
}

// NodeEntered begins a visit.
type NodeEntered struct {
	Step
	// Scope is the visit that holds it: a scope, or for a run the repeating node.
	Scope VisitID `json:"scope,omitempty"`
	// Tokens are those that it came by. They are consumed.
	Tokens []TokenID `json:"tokens,omitempty"`
	// Host is the visit that an attached node belongs to.
	Host VisitID `json:"host,omitempty"`
	// Watch is set on an attached or listening node that has yet to fire: 1 the first time, 2 the next.
	Watch int `json:"watch,omitempty"`
	// Run marks one run of a repeating node.
	Run bool `json:"run,omitempty"`
	// Locals are the variables that belong to this visit.
	Locals model.Variables `json:"locals,omitempty"`
}

// NodeLeft ends a visit and puts a token on each line taken.
type NodeLeft struct {
	Step
	Outcome model.Outcome `json:"outcome,omitempty"`
	Exits   []Exit        `json:"exits,omitempty"`
}

// NodePassed is NodeEntered and NodeLeft with nothing in between.
type NodePassed struct {
	NodeEntered
	Outcome model.Outcome `json:"outcome,omitempty"`
	Exits   []Exit        `json:"exits,omitempty"`
}

// NodesCancelled ends visits, with their timers and jobs, and removes tokens.
type NodesCancelled struct {
	Visits []VisitID `json:"visits,omitempty"`
	Tokens []TokenID `json:"tokens,omitempty"`
	// Children are the instances that those visits were waiting for.
	Children []string `json:"children,omitempty"`
}

// TokensHalted stops tokens that ran too long without waiting, until a retry.
type TokensHalted struct {
	Tokens []TokenID `json:"tokens"`
}

// TokensRestored follows a return: it strikes visits from the path, and puts
// back the tokens that their joins took from other branches.
type TokensRestored struct {
	Undone []VisitID `json:"undone"`
	Tokens []Token   `json:"tokens,omitempty"`
}

// ScopeReopened follows a return into a scope that had ended: its visit is live again.
type ScopeReopened struct{ Step }

// EachBegan fixes what a repeating node runs over.
type EachBegan struct {
	Step
	// Total is the number of runs, or -1 if only a condition ends them.
	Total    int  `json:"total"`
	Elements List `json:"elements,omitempty"`
}

// OutcomeGiven is an end node naming the outcome of its scope.
type OutcomeGiven struct {
	Scope   VisitID       `json:"scope,omitempty"`
	Outcome model.Outcome `json:"outcome"`
}

// VariablesSet assigns variables, each in the nearest scope that has a local of its name.
type VariablesSet struct {
	Step
	Variables model.Variables `json:"variables"`
	// Local makes them locals of the visit instead.
	Local bool `json:"local,omitempty"`
}

// VariablesRemoved takes variables out of the instance, from outside.
type VariablesRemoved struct {
	Names []string `json:"names"`
}

// Logged is what a log node records.
type Logged struct {
	Step
	Text string `json:"text"`
}

// Stage is the part of a step that failed, and that a retry repeats.
type Stage string

// The stages.
const (
	StageBegin    Stage = "begin"
	StageLeave    Stage = "leave"
	StageRepeat   Stage = "repeat"
	StageDeadline Stage = "deadline"
	StageOutputs  Stage = "outputs"
	// StageJoin and StageHalt concern tokens, not a visit.
	StageJoin Stage = "join"
	StageHalt Stage = "halt"
)

// IncidentRaised stops a visit, or tokens in Scope on their way to the node.
type IncidentRaised struct {
	Step
	Scope   VisitID `json:"scope,omitempty"`
	Stage   Stage   `json:"stage"`
	Message string  `json:"message"`
	// Outcome is the one with which the visit was leaving.
	Outcome model.Outcome `json:"outcome,omitempty"`
	// Thrown is the code of an error that a calling instance may yet catch.
	Thrown string `json:"thrown,omitempty"`
}

// RunPaused ends an append after which the instance has more to do before it waits.
type RunPaused struct {
	// From is the first visit since the instance last waited, and Appends counts those that it has filled since.
	From    VisitID `json:"from"`
	Appends int     `json:"appends"`
	// Steps are taken first when it goes on.
	Steps []Postponed `json:"steps,omitempty"`
}

// Postponed is a stage of a visit that is left to the next append.
type Postponed struct {
	Visit VisitID `json:"visit"`
	Stage Stage   `json:"stage"`
	// Outcome is the one with which the visit was leaving, and Route the line that a person chose for it.
	Outcome model.Outcome `json:"outcome,omitempty"`
	Route   string        `json:"route,omitempty"`
}

// RunContinued takes up what RunPaused left.
type RunContinued struct{}

// The stored names.

func (*NodeEntered) EventType() string      { return "NodeEntered" }
func (*NodeLeft) EventType() string         { return "NodeLeft" }
func (*NodePassed) EventType() string       { return "NodePassed" }
func (*NodesCancelled) EventType() string   { return "NodesCancelled" }
func (*TokensHalted) EventType() string     { return "TokensHalted" }
func (*TokensRestored) EventType() string   { return "TokensRestored" }
func (*ScopeReopened) EventType() string    { return "ScopeReopened" }
func (*EachBegan) EventType() string        { return "EachBegan" }
func (*OutcomeGiven) EventType() string     { return "OutcomeGiven" }
func (*VariablesSet) EventType() string     { return "VariablesSet" }
func (*Logged) EventType() string           { return "Logged" }
func (*IncidentRaised) EventType() string   { return "IncidentRaised" }
func (*RunPaused) EventType() string        { return "RunPaused" }
func (*RunContinued) EventType() string     { return "RunContinued" }
func (*VariablesRemoved) EventType() string { return "VariablesRemoved" }
