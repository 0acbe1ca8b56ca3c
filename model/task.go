package model

import (
	"bytes"
	"encoding/json"
)

// Rule is one source of people.
type Rule struct {
	UserIDs  []string `json:"userIds,omitempty"`
	GroupIDs []string `json:"groupIds,omitempty"`
	// DepartmentIDs stand for the members of those departments and of those below.
	DepartmentIDs []string `json:"departmentIds,omitempty"`
	// Expression gives a user id or a list of them.
	Expression Expression `json:"expression,omitempty"`
	// GroupExpression gives a group id or a list of them.
	GroupExpression Expression `json:"groupExpression,omitempty"`
	// Participant names a rule of the package.
	Participant string `json:"participant,omitempty"`
	// ChosenAt leaves the people to whoever finishes that task, or starts the
	// instance if it names the start. From bounds their choice.
	ChosenAt string `json:"chosenAt,omitempty"`
	From     Rules  `json:"from,omitempty"`
	// When is a condition: the rule counts only if it holds.
	When Expression `json:"when,omitempty"`
}

// Rules is a candidate rule: the people of all its entries together. In a file
// it is one object or a list.
type Rules []Rule

// MarshalJSON writes a single rule without a list around it.
func (r Rules) MarshalJSON() ([]byte, error) {
	if len(r) == 1 {
		return json.Marshal(r[0])
	}
	return json.Marshal([]Rule(r))
}

// UnmarshalJSON reads one rule or a list.
func (r *Rules) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*r = make(Rules, 1)
		return json.Unmarshal(data, &(*r)[0])
	}
	return json.Unmarshal(data, (*[]Rule)(r))
}

// Mode says how many of a task's people must act.
type Mode string

// The modes. An empty Mode means Any.
const (
	// Any opens one item, or Count items, to every candidate.
	Any Mode = "any"
	// All needs every person's approval.
	All Mode = "all"
	// Sequence asks one person after another.
	Sequence Mode = "sequence"
	// Vote asks everyone and needs a Quorum.
	Vote Mode = "vote"
)

// Quorum is a number of approvals ("2") or a share, rounded up ("60%"). Empty
// means more than half.
type Quorum string

// IfNobody says what a task does when its rule yields no one. Empty raises an incident.
type IfNobody string

// The alternatives to an incident.
const (
	// Skip approves the task.
	Skip IfNobody = "skip"
	// Admins opens the task to admins alone.
	Admins IfNobody = "admins"
)

// IfRepeated says what a task does with someone who has already approved the request. Empty asks them again.
type IfRepeated string

// RepeatedSkip counts their approval, unless the request was returned, looped back or edited since.
const RepeatedSkip IfRepeated = "skip"

// IfStarter says what a task does when its rule names the starter. Empty asks them like anyone else.
type IfStarter string

// The alternatives to asking the starter.
const (
	// StarterSkip counts their part as approved.
	StarterSkip IfStarter = "skip"
	// StarterManager gives their part to their manager.
	StarterManager IfStarter = "manager"
)

// Count is how many items an "any" task opens: a fixed number, or one chosen
// at an earlier node within optional bounds.
type Count struct {
	Fixed    int    `json:"-"`
	ChosenAt string `json:"chosenAt,omitempty"`
	Min      int    `json:"min,omitempty"`
	Max      int    `json:"max,omitempty"`
}

type chosenCount Count

// MarshalJSON writes a fixed count as a number.
func (c Count) MarshalJSON() ([]byte, error) {
	if c.Fixed != 0 {
		return json.Marshal(c.Fixed)
	}
	return json.Marshal(chosenCount(c))
}

// UnmarshalJSON reads a number or an object.
func (c *Count) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*chosenCount)(c))
	}
	return json.Unmarshal(data, &c.Fixed)
}

// Form is what a person fills in to finish a task.
type Form struct {
	// URL may hold {instanceId}, {workItemId} and {businessKey}.
	URL string `json:"url,omitempty"`
	// Key names a form that your application keeps. It is passed on as it is.
	Key    string  `json:"key,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Edit names the inputs that the task's holder may change as they approve.
	Edit   []string `json:"edit,omitempty"`
	Checks []Check  `json:"checks,omitempty"`
}

// Remind reminds whoever has not acted on a task yet. In a sequence it begins anew with each person's turn.
type Remind struct {
	Every Duration `json:"every"`
	// Times limits how often. Zero is no limit.
	Times int `json:"times,omitempty"`
	// Calendar makes Every count only that calendar's working time.
	Calendar string `json:"calendar,omitempty"`
}

// Deadline limits how long a task stays open.
type Deadline struct {
	After Duration `json:"after,omitempty"`
	// At gives an RFC 3339 time, a date, or a duration from now. Nil means no deadline.
	At Expression `json:"at,omitempty"`
	// ChosenAt leaves the duration to an earlier node, between the optional Min and Max.
	ChosenAt string         `json:"chosenAt,omitempty"`
	Min      Duration       `json:"min,omitempty"`
	Max      Duration       `json:"max,omitempty"`
	Then     DeadlineAction `json:"then,omitempty"`
	// To says who takes over on ThenEscalate.
	To Rules `json:"to,omitempty"`
	// Calendar makes the duration count only that calendar's working time.
	Calendar string `json:"calendar,omitempty"`
}

// DeadlineAction is what happens when a deadline passes.
type DeadlineAction string

// The deadline actions. An empty one means ThenFlag.
const (
	ThenFlag     DeadlineAction = "flag"
	ThenExpire   DeadlineAction = "expire"
	ThenApprove  DeadlineAction = "approve"
	ThenReject   DeadlineAction = "reject"
	ThenEscalate DeadlineAction = "escalate"
)
