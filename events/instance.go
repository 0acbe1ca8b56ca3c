package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var instanceFacts = []factType{
	of[InstanceCreated](), of[InstanceStarted](), of[InstanceSuspended](), of[InstanceResumed](), of[InstanceFaulted](),
	of[InstanceRecovered](), of[InstanceRetried](), of[InstanceRelabelled](), of[InstanceMigrated](),
	of[InstanceCompleted](),
	of[InstanceRejected](), of[InstanceCancelled](), of[InstanceDeleted](), of[VariablesPatched](),
	of[DirectoryConsulted](),
}

// Binding is the version that an instance runs.
type Binding struct {
	VersionID string    `json:"versionId"`
	Version   int       `json:"version"`
	Model     ContentID `json:"model"`
}

// Origin is all that an instance begins with.
type Origin struct {
	DefinitionID string `json:"definitionId"`
	Binding
	Name        string `json:"name,omitempty"`
	BusinessKey string `json:"businessKey,omitempty"`
	Starter     string `json:"starter"`
	// Variables were given by the starter, the caller or the package, and Defaults by the model.
	Variables model.Variables `json:"variables,omitempty"`
	Defaults  model.Variables `json:"defaults,omitempty"`
	Parent    *Parent         `json:"parent,omitempty"`
	Package   *PackageRun     `json:"package,omitempty"`
	Trigger   *Trigger        `json:"trigger,omitempty"`
}

// Parent is the call that started an instance.
type Parent struct {
	InstanceID string  `json:"instanceId"`
	Visit      VisitID `json:"visit"`
	RootID     string  `json:"rootId"`
	// Depth is 1 for the child of a root.
	Depth int `json:"depth"`
	// Detached means that the parent does not wait.
	Detached bool `json:"detached,omitempty"`
}

// PackageRun is a package as it was when a run of it started.
type PackageRun struct {
	ID string `json:"id"`
	// Shared names the variables that calls pass down and take back.
	Shared       []string               `json:"shared,omitempty"`
	Participants map[string]model.Rules `json:"participants,omitempty"`
}

// Trigger is what started an instance, if nobody did.
type Trigger struct {
	model.Trigger
	// Due is the time that a timed trigger fired for.
	Due time.Time `json:"due,omitzero"`
}

// InstanceCreated makes a pending instance.
type InstanceCreated struct {
	Origin
	// Choices are kept for the start.
	Choices Choices `json:"choices,omitzero"`
}

// InstanceStarted starts an instance. Origin is nil if it was pending.
type InstanceStarted struct{ *Origin }

// InstanceSuspended holds everything that the instance waits for.
type InstanceSuspended struct{}

// InstanceResumed lets it go on.
type InstanceResumed struct{}

// InstanceFaulted follows the incident of an instance that had none.
type InstanceFaulted struct{}

// InstanceRecovered means that no incident is left.
type InstanceRecovered struct{}

// InstanceRetried clears every incident, so that each step is tried again.
type InstanceRetried struct{}

// InstanceRelabelled gives the instance's name and business key from now on.
type InstanceRelabelled struct {
	Name        string `json:"name"`
	BusinessKey string `json:"businessKey"`
}

// InstanceMigrated moves an instance to another version.
type InstanceMigrated struct {
	DefinitionID string `json:"definitionId"`
	Binding
	// Nodes and Lines map the ids that change, old to new.
	Nodes map[string]string `json:"nodes,omitempty"`
	Lines map[string]string `json:"lines,omitempty"`
	// Names holds the new names of the nodes that have open items, by new id.
	Names map[string]string `json:"names,omitempty"`
	// Defaults are the new model's initial values for variables that were not set.
	Defaults model.Variables `json:"defaults,omitempty"`
}

// Ending is common to the facts that end an instance.
type Ending struct {
	// ReportsTo is the parent that waits to hear of it.
	ReportsTo string `json:"reportsTo,omitempty"`
}

// InstanceCompleted means that no token is left.
type InstanceCompleted struct {
	Ending
	// Outputs name the variables that it reports.
	Outputs []string `json:"outputs,omitempty"`
}

// InstanceRejected ends an instance on a rejection that has no line.
type InstanceRejected struct {
	Ending
	Node string `json:"node,omitempty"`
}

// InstanceCancelled ends an instance from outside.
type InstanceCancelled struct {
	Ending
	Comment string `json:"comment,omitempty"`
}

// InstanceDeleted removes an instance from every query.
type InstanceDeleted struct {
	Ending
	// HasChildren means that it made calls, whose instances are to be deleted too.
	HasChildren bool `json:"hasChildren,omitempty"`
}

// VariablesPatched replaces variables from outside.
type VariablesPatched struct {
	Variables model.Variables `json:"variables"`
}

// DirectoryConsulted holds the answers on which the events before it in its append rest.
type DirectoryConsulted struct {
	Managers map[string]string   `json:"managers,omitempty"`
	Members  map[string][]string `json:"members,omitempty"`
}

// The stored names.

func (*InstanceCreated) EventType() string    { return "InstanceCreated" }
func (*InstanceStarted) EventType() string    { return "InstanceStarted" }
func (*InstanceSuspended) EventType() string  { return "InstanceSuspended" }
func (*InstanceResumed) EventType() string    { return "InstanceResumed" }
func (*InstanceFaulted) EventType() string    { return "InstanceFaulted" }
func (*InstanceRecovered) EventType() string  { return "InstanceRecovered" }
func (*InstanceRetried) EventType() string    { return "InstanceRetried" }
func (*InstanceRelabelled) EventType() string { return "InstanceRelabelled" }
func (*InstanceMigrated) EventType() string   { return "InstanceMigrated" }
func (*InstanceCompleted) EventType() string  { return "InstanceCompleted" }
func (*InstanceRejected) EventType() string   { return "InstanceRejected" }
func (*InstanceCancelled) EventType() string  { return "InstanceCancelled" }
func (*InstanceDeleted) EventType() string    { return "InstanceDeleted" }
func (*VariablesPatched) EventType() string   { return "VariablesPatched" }
func (*DirectoryConsulted) EventType() string { return "DirectoryConsulted" }
