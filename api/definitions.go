package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type definitions interface {
	// SaveDraft stores a file as the latest version of each definition in it.
	SaveDraft(ctx context.Context, draft SaveDraft) ([]Version, error)
	// Validate checks a file, references included, and stores nothing.
	Validate(ctx context.Context, file File) (Validation, error)
	// Publish makes the latest version the published one, and waits up to 10
	// seconds for its consumers to be re-pinned.
	Publish(ctx context.Context, definitionID string) (Version, error)
	// Retract takes the published version offline. Running instances go on.
	Retract(ctx context.Context, definitionID string) (Version, error)
	// Revert adds a copy of a version as the latest, unpublished.
	Revert(ctx context.Context, definitionID string, version int) (Version, error)
	// SuspendDefinition refuses new starts until ActivateDefinition.
	SuspendDefinition(ctx context.Context, definitionID string) (Version, error)
	// ActivateDefinition undoes SuspendDefinition.
	ActivateDefinition(ctx context.Context, definitionID string) (Version, error)
	// DeleteDefinition deletes one version or all; their instances follow soon after.
	DeleteDefinition(ctx context.Context, target DeleteDefinition) error
	// BulkDefinitions applies one action to each id apart.
	BulkDefinitions(ctx context.Context, action BulkAction, targets BulkDefinitions) ([]BulkResult, error)

	// Definition reads one version of a definition.
	Definition(ctx context.Context, definitionID string, which Selector) (Version, error)
	// Version reads a version by its own id.
	Version(ctx context.Context, versionID string) (Version, error)
	// Definitions lists one version of each definition, by id, without models.
	Definitions(ctx context.Context, query DefinitionQuery) (Page[Version], error)
	// Versions lists a definition's versions, newest first, without models.
	Versions(ctx context.Context, definitionID string, paging Paging) (Page[Version], error)
	// Startable lists the published versions that the caller may start now.
	Startable(ctx context.Context, paging Paging) (Page[Version], error)
	// Source is a version's file as it was uploaded.
	Source(ctx context.Context, definitionID string, which Selector) (File, error)
	// BPMN writes a version as a BPMN 2.0 file, which can be saved here again.
	BPMN(ctx context.Context, definitionID string, which Selector) (BPMN, error)
	// Diagram draws a version as SVG.
	Diagram(ctx context.Context, definitionID string, which Selector) ([]byte, error)
	// Diff compares two versions. By default to is the latest and from the one before it.
	Diff(ctx context.Context, definitionID string, from, to Selector) (Diff, error)
	// Consumers lists the definitions whose latest version pins this one.
	Consumers(ctx context.Context, definitionID string, paging Paging) (Page[Consumer], error)
	// AllConsumers lists those whose latest or published version calls this one, pinned or late-bound.
	AllConsumers(ctx context.Context, definitionID string, paging Paging) (Page[Consumer], error)
	// Activities lists the definitions that others may call.
	Activities(ctx context.Context, paging Paging) (Page[Activity], error)
}

// Version is one version of a definition.
type Version struct {
	DefinitionID string    `json:"definitionId"`
	VersionID    string    `json:"versionId"`
	Version      int       `json:"version"`
	Name         string    `json:"name"`
	IsLatest     bool      `json:"isLatest"`
	IsPublished  bool      `json:"isPublished"`
	IsSuspended  bool      `json:"isSuspended"`
	Format       string    `json:"format"`
	CreatedAt    time.Time `json:"createdAt"`
	// IsDraft is true of a version that has never been published.
	IsDraft bool `json:"isDraft"`
	// ETag changes whenever this version's model does. See SaveDraft.IfMatch.
	ETag     string          `json:"etag"`
	Model    *model.Model    `json:"model,omitzero"`
	Problems []model.Problem `json:"problems,omitzero"`
	// Affected holds the consumers that publishing re-pinned or had to leave alone.
	Affected []Affected `json:"affected,omitzero"`
}

// Affected is what publishing an activity did to one consumer.
type Affected struct {
	DefinitionID string `json:"definitionId"`
	Version      int    `json:"version"`
	IsPublished  bool   `json:"isPublished"`
	// Problems say why it was left alone.
	Problems []model.Problem `json:"problems,omitempty"`
}

// Selector picks a version: one of the constants, or a number as text. Empty means Latest.
type Selector string

// The named selectors.
const (
	Latest    Selector = "latest"
	Published Selector = "published"
	// LatestOrPublished is the published version if there is one.
	LatestOrPublished Selector = "latestOrPublished"
	// Draft is the latest version if it has never been published.
	Draft Selector = "draft"
)

// File is a definition as its author wrote it.
type File struct {
	Source []byte `json:"source"`
	// Format is "json", "yaml", "bpmn", "elsa" or that of a materializer of
	// your own. Empty means that it is read from the content.
	Format string `json:"format,omitempty"`
	// Import counts for a BPMN file, and for this one reading of it.
	Import Import `json:"import,omitzero"`
}

// Import says what becomes of the parts of a BPMN file that can be read in more than one way.
type Import struct {
	// ApproveReject gives each task Approve and Reject, and none of the choices that its gateway reads.
	ApproveReject bool `json:"approveReject,omitempty"`
	// Listeners makes jobs of listeners, which are otherwise dropped.
	Listeners bool `json:"listeners,omitempty"`
	// Map has entries like "orgService.managerOf=manager($1)". Each puts an expression in place of a bean's method,
	// which is otherwise a job. One like "decision:ID:RESULT=EXPRESSION" gives a result of a DMN decision.
	Map []string `json:"map,omitempty"`
}

// SaveDraft is a file to save. An empty one gives a model from start to end.
type SaveDraft struct {
	File
	// DefinitionID wins over the id in the file. Of several models in a file it
	// picks the one with that id. Without it every model is saved.
	DefinitionID string
	// Publish also publishes; if a model is invalid, nothing is saved.
	Publish bool
	// IfMatch refuses the save as Stale unless it is the latest version's ETag.
	IfMatch string
}

// Validation is the verdict on a file.
type Validation struct {
	Valid    bool            `json:"valid"`
	Problems []model.Problem `json:"problems"`
}

// DeleteDefinition says what to delete.
type DeleteDefinition struct {
	DefinitionID string
	// Version is the one to delete. Zero means all.
	Version int
	// Force deletes even what a published version of another definition calls.
	Force bool
}

// BulkAction is what a bulk command does.
type BulkAction string

// Definitions take BulkDelete, BulkPublish and BulkRetract; instances BulkDelete and BulkCancel.
const (
	BulkDelete  BulkAction = "delete"
	BulkPublish BulkAction = "publish"
	BulkRetract BulkAction = "retract"
	BulkCancel  BulkAction = "cancel"
)

// BulkDefinitions names up to 1000 definitions and versions.
type BulkDefinitions struct {
	DefinitionIDs []string `json:"definitionIds,omitempty"`
	VersionIDs    []string `json:"versionIds,omitempty"`
	Force         bool     `json:"force,omitempty"`
}

// DefinitionQuery filters the list of definitions.
type DefinitionQuery struct {
	Paging
	// Version is Latest or Published.
	Version Selector `query:"version"`
	// Search is a part of the id or the name, in any case.
	Search string `query:"q"`
}

// Diff is how two versions differ.
type Diff struct {
	From    int      `json:"from"`
	To      int      `json:"to"`
	Changes []Change `json:"changes"`
}

// Change is one difference between two models.
type Change struct {
	// Kind is "added", "removed" or "changed".
	Kind string `json:"kind"`
	// Part is "node", "line" or "model".
	Part string `json:"part"`
	// ID names the node or line.
	ID string `json:"id,omitempty"`
	// Key is the key that changed; empty when a whole node or line came or went.
	Key string `json:"key,omitempty"`
	// Was and Now are JSON text.
	Was string `json:"was,omitempty"`
	Now string `json:"now,omitempty"`
}

// Consumer is a definition that calls another, or belongs to a package.
type Consumer struct {
	DefinitionID string `json:"definitionId"`
	Version      int    `json:"version"`
	// LateBound is true if it calls whichever version is published, and so stops when none is.
	LateBound bool `json:"lateBound,omitempty"`
}

// Activity is an entry of the activity registry.
type Activity struct {
	DefinitionID string        `json:"definitionId"`
	Version      int           `json:"version"`
	Name         string        `json:"name"`
	Inputs       []model.Field `json:"inputs"`
	Outputs      []model.Field `json:"outputs"`
}

// BPMN is a version as a BPMN 2.0 file, with its layout.
type BPMN struct {
	XML string `json:"xml"`
	// Unexpressed says what only Flowledger's own extensions in the file hold, so that another engine would lack it.
	Unexpressed []Unexpressed `json:"unexpressed"`
}

// Unexpressed names the keys of a node, of a line, or with neither of the model, that BPMN has no element for.
type Unexpressed struct {
	Node   string   `json:"node,omitempty"`
	LineID string   `json:"lineId,omitempty"`
	Keys   []string `json:"keys"`
}
