package activiti

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// A row's fields are all texts, and empty for NULL. A tag names a column of its table, or with an alias one of a
// joined table. What a version's schema lacks is read as NULL.

// flag is a boolean column, as either database prints it.
type flag string

func (f flag) isSet() bool { return f == "true" || f == "1" }

// wallTime is a time without a zone: what the engine's JVM took for local time.
type wallTime string

func (w wallTime) in(zone *time.Location) time.Time {
	text := strings.TrimSuffix(strings.Replace(string(w), "T", " ", 1), "Z")
	at, _ := time.ParseInLocation(time.DateTime, text, zone) // NULL gives the zero time.
	return at
}

type suspension string

func (s suspension) isSuspended() bool { return s == "2" }

type table struct {
	// mark tells its rows from others in the snapshot.
	mark  byte
	names []string
	joins []join
}

type join struct{ table, alias, on string }

var withBytes = []join{{"ACT_GE_BYTEARRAY", "b", "b.ID_ = t.BYTEARRAY_ID_"}}

var (
	properties  = table{'p', []string{"ACT_GE_PROPERTY"}, nil}
	definitions = table{'d', []string{"ACT_RE_PROCDEF"}, []join{
		{"ACT_GE_BYTEARRAY", "b", "b.DEPLOYMENT_ID_ = t.DEPLOYMENT_ID_ AND b.NAME_ = t.RESOURCE_NAME_"},
		{"ACT_RE_DEPLOYMENT", "d", "d.ID_ = t.DEPLOYMENT_ID_"},
	}}
	overrides   = table{names: []string{"ACT_PROCDEF_INFO"}}
	users       = table{'u', []string{"ACT_ID_USER"}, nil}
	memberships = table{'m', []string{"ACT_ID_MEMBERSHIP"}, nil}

	executions = table{'e', []string{"ACT_RU_EXECUTION"}, []join{
		{"ACT_RU_EXECUTION", "s", "s.ID_ = t.SUPER_EXEC_"}, {"ACT_HI_PROCINST", "h", "h.ID_ = t.ID_"},
	}}
	// calls are no table of the engine's. They lead from an instance to its children.
	calls         = table{mark: 'c'}
	tasks         = table{'t', []string{"ACT_RU_TASK"}, []join{{"ACT_RU_TASK", "p", "p.ID_ = t.PARENT_TASK_ID_"}}}
	links         = table{'l', []string{"ACT_RU_IDENTITYLINK"}, []join{{"ACT_RU_TASK", "k", "k.ID_ = t.TASK_ID_"}}}
	variables     = table{'v', []string{"ACT_RU_VARIABLE"}, withBytes}
	subscriptions = table{'s', []string{"ACT_RU_EVENT_SUBSCR"}, nil}
	jobs          = table{'j', []string{
		"ACT_RU_JOB", "ACT_RU_TIMER_JOB", "ACT_RU_SUSPENDED_JOB", "ACT_RU_DEADLETTER_JOB", "ACT_RU_EXTERNAL_JOB",
	}, nil}
	attachments = table{'a', []string{"ACT_HI_ATTACHMENT"}, []join{{"ACT_HI_TASKINST", "k", "k.ID_ = t.TASK_ID_"}}}

	pastInstances = table{'I', []string{"ACT_HI_PROCINST"}, []join{
		{"ACT_HI_PROCINST", "s", "s.ID_ = t.SUPER_PROCESS_INSTANCE_ID_"},
	}}
	pastSteps     = table{'S', []string{"ACT_HI_ACTINST"}, []join{{"ACT_HI_TASKINST", "k", "k.ID_ = t.TASK_ID_"}}}
	pastVariables = table{'V', []string{"ACT_HI_VARINST"}, withBytes}
	comments      = table{'C', []string{"ACT_HI_COMMENT"}, []join{{"ACT_HI_TASKINST", "k", "k.ID_ = t.TASK_ID_"}}}
)

type property struct {
	Name  string `sql:"NAME_"`
	Value string `sql:"VALUE_"`
}

// Definition is one version of a process.
type Definition struct {
	ID         string     `sql:"ID_"`
	Key        string     `sql:"KEY_"`
	Version    string     `sql:"VERSION_"`
	Tenant     string     `sql:"TENANT_ID_"`
	State      suspension `sql:"SUSPENSION_STATE_"`
	Source     string     `sql:"b.BYTES_"`
	DeployedAt wallTime   `sql:"d.DEPLOY_TIME_"`
}

// Number is its version.
func (d Definition) Number() int {
	number, _ := strconv.Atoi(d.Version) // The column holds whole numbers.
	return number
}

// IsSuspended reports whether it starts no new instances.
func (d Definition) IsSuspended() bool { return d.State.isSuspended() }

type override struct {
	Content string `sql:"INFO_JSON_ID_"`
}

type user struct {
	ID      string `sql:"ID_"`
	First   string `sql:"FIRST_"`
	Last    string `sql:"LAST_"`
	Display string `sql:"DISPLAY_NAME_"`
	Email   string `sql:"EMAIL_"`
	Tenant  string `sql:"TENANT_ID_"`
}

type membership struct {
	User  string `sql:"USER_ID_"`
	Group string `sql:"GROUP_ID_"`
}

type execution struct {
	ID            string     `sql:"ID_"`
	Instance      string     `sql:"PROC_INST_ID_"`
	Parent        string     `sql:"PARENT_ID_"`
	Definition    string     `sql:"PROC_DEF_ID_"`
	Element       string     `sql:"ACT_ID_"`
	Active        flag       `sql:"IS_ACTIVE_"`
	Scope         flag       `sql:"IS_SCOPE_"`
	EventScope    flag       `sql:"IS_EVENT_SCOPE_"`
	State         suspension `sql:"SUSPENSION_STATE_"`
	BusinessKey   string     `sql:"BUSINESS_KEY_"`
	Name          string     `sql:"NAME_"`
	Tenant        string     `sql:"TENANT_ID_"`
	StartedAt     wallTime   `sql:"START_TIME_"`
	Starter       string     `sql:"START_USER_ID_"`
	CalledBy      string     `sql:"SUPER_EXEC_"`
	Caller        string     `sql:"s.PROC_INST_ID_"`
	PastStartedAt wallTime   `sql:"h.START_TIME_"`
	PastStarter   string     `sql:"h.START_USER_ID_"`
}

// call has no Execution if the child has ended.
type call struct{ Execution, Child string }

type task struct {
	ID         string   `sql:"ID_"`
	Instance   string   `sql:"PROC_INST_ID_"`
	Execution  string   `sql:"EXECUTION_ID_"`
	Element    string   `sql:"TASK_DEF_KEY_"`
	Name       string   `sql:"NAME_"`
	Assignee   string   `sql:"ASSIGNEE_"`
	Delegation string   `sql:"DELEGATION_"`
	Tenant     string   `sql:"TENANT_ID_"`
	CreatedAt  wallTime `sql:"CREATE_TIME_"`
	DueAt      wallTime `sql:"DUE_DATE_"`
	// Above is the instance of the task that this one is a sub-task of.
	Above string `sql:"p.PROC_INST_ID_"`
}

type link struct {
	Type         string `sql:"TYPE_"`
	User         string `sql:"USER_ID_"`
	Group        string `sql:"GROUP_ID_"`
	Task         string `sql:"TASK_ID_"`
	Instance     string `sql:"PROC_INST_ID_"`
	TaskInstance string `sql:"k.PROC_INST_ID_"`
}

type variable struct {
	Instance  string `sql:"PROC_INST_ID_"`
	Execution string `sql:"EXECUTION_ID_"`
	Task      string `sql:"TASK_ID_"`
	Name      string `sql:"NAME_"`
	Type      string `sql:"TYPE_"`
	PastType  string `sql:"VAR_TYPE_"`
	Text      string `sql:"TEXT_"`
	Long      string `sql:"LONG_"`
	Double    string `sql:"DOUBLE_"`
	Bytes     string `sql:"b.BYTES_"`
}

type subscription struct {
	Instance  string `sql:"PROC_INST_ID_"`
	Execution string `sql:"EXECUTION_ID_"`
	Element   string `sql:"ACTIVITY_ID_"`
	Type      string `sql:"EVENT_TYPE_"`
	Name      string `sql:"EVENT_NAME_"`
}

type job struct {
	Instance  string   `sql:"PROCESS_INSTANCE_ID_"`
	Execution string   `sql:"EXECUTION_ID_"`
	Handler   string   `sql:"HANDLER_TYPE_"`
	Settings  string   `sql:"HANDLER_CFG_"`
	Repeat    string   `sql:"REPEAT_"`
	Failure   string   `sql:"EXCEPTION_MSG_"`
	DueAt     wallTime `sql:"DUEDATE_"`
}

func (j job) isTimer() bool {
	return j.Handler == "trigger-timer" || j.Handler == "timer-transition" || j.Handler == "timer-intermediate-transition"
}

// begins reports whether the job would run a step that has done nothing yet.
func (j job) begins() bool {
	return j.Handler == "async-continuation" || j.Handler == "external-worker-complete" && j.Settings != ""
}

// countsRuns reports whether the job would only see if all runs of a multi-instance activity are done.
func (j job) countsRuns() bool { return j.Handler == "parallel-multi-instance-complete" }

// element is a timer's. Early releases of Activiti 5 wrote the bare id.
func (j job) element() string {
	var settings struct {
		Element string `json:"activityId"`
	}
	if json.Unmarshal([]byte(j.Settings), &settings) != nil {
		return j.Settings
	}
	return settings.Element
}

// left is how often a cycle such as R3/PT1H has yet to fire, or 0 if that has no limit.
func (j job) left() int {
	count, _, _ := strings.Cut(strings.TrimPrefix(j.Repeat, "R"), "/")
	left, _ := strconv.Atoi(count)
	return left
}

type attachment struct {
	Instance     string `sql:"PROC_INST_ID_"`
	TaskInstance string `sql:"k.PROC_INST_ID_"`
}

type pastInstance struct {
	ID          string   `sql:"ID_"`
	Definition  string   `sql:"PROC_DEF_ID_"`
	BusinessKey string   `sql:"BUSINESS_KEY_"`
	Name        string   `sql:"NAME_"`
	Starter     string   `sql:"START_USER_ID_"`
	Tenant      string   `sql:"TENANT_ID_"`
	Reason      string   `sql:"DELETE_REASON_"`
	EndElement  string   `sql:"END_ACT_ID_"`
	StartedAt   wallTime `sql:"START_TIME_"`
	EndedAt     wallTime `sql:"END_TIME_"`
	// Caller is empty also if the history no longer has it.
	Caller string `sql:"s.ID_"`
}

type pastStep struct {
	ID         string   `sql:"ID_"`
	Instance   string   `sql:"PROC_INST_ID_"`
	Element    string   `sql:"ACT_ID_"`
	Task       string   `sql:"TASK_ID_"`
	Child      string   `sql:"CALL_PROC_INST_ID_"`
	Reason     string   `sql:"DELETE_REASON_"`
	Assignee   string   `sql:"ASSIGNEE_"`
	EnteredAt  wallTime `sql:"START_TIME_"`
	LeftAt     wallTime `sql:"END_TIME_"`
	TaskName   string   `sql:"k.NAME_"`
	TaskHolder string   `sql:"k.ASSIGNEE_"`
	TaskReason string   `sql:"k.DELETE_REASON_"`
}

type comment struct {
	Instance     string   `sql:"PROC_INST_ID_"`
	TaskInstance string   `sql:"k.PROC_INST_ID_"`
	Task         string   `sql:"TASK_ID_"`
	Type         string   `sql:"TYPE_"`
	By           string   `sql:"USER_ID_"`
	At           wallTime `sql:"TIME_"`
	Text         string   `sql:"FULL_MSG_"`
	ShortText    string   `sql:"MESSAGE_"`
}
