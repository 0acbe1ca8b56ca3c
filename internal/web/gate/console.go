package gate

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/retention"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Console admits people in a browser.
type Console interface {
	Gate
	// AdmitVisitor is Admit for a page.
	AdmitVisitor(ctx context.Context, credentials Credentials) (Visitor, error)
	// SignOn gives an expiring token to the person for whom an identity provider has vouched.
	SignOn(ctx context.Context, tenant string, claims directory.Claims) (token api.Token, position string, err error)
}

// Draw draws a model as SVG, with a path and problems marked.
type Draw = func(*model.Model, instance.Path, []model.Problem) []byte

// Visitor is a session with what only pages need.
type Visitor interface {
	Session
	// Tenant is the caller's.
	Tenant() string
	// Colleague reads a registered user's name, even if they are disabled.
	Colleague(ctx context.Context, id string) (api.Colleague, error)
	// HasPassword reports whether the caller has one.
	HasPassword(ctx context.Context) (bool, error)
	// PutUserGuarded is PutUser, but refuses a short password and the loss of the last admin, and revokes the API
	// tokens of a user who is or was disabled.
	PutUserGuarded(ctx context.Context, id string, user api.PutUser) (api.User, error)
	// PutDepartmentReviewed is PutDepartment, refused as Stale unless the department still has the ETag, if one is given.
	PutDepartmentReviewed(ctx context.Context, id string, put api.PutDepartment, etag string) (api.Department, error)
	// Preview reads a file as SaveDraft would, and stores nothing.
	Preview(ctx context.Context, definitionID string, file api.File) (format string, drafts []model.Draft, err error)
	// TryModel is PreviewStart for a model that has not been saved.
	TryModel(ctx context.Context, m *model.Model, start api.PreviewStart) (instance.Trial, error)
	// WhatIfOwn is WhatIf for an editor, who gets only the counts unless they may read the instances.
	WhatIfOwn(ctx context.Context, definitionID string) (api.WhatIfReport, error)
	// GroupsToAsk is Groups for designers.
	GroupsToAsk(ctx context.Context, paging api.Paging) (api.Page[api.Group], error)
	// PublishReviewed is Publish, refused as Stale unless the latest version still has the ETag.
	PublishReviewed(ctx context.Context, definitionID, etag string) (api.Version, error)
	// DeclaredIDs gives the ids in a file, to one who may edit the definition.
	DeclaredIDs(ctx context.Context, definitionID string, file api.File) ([]string, error)
	// MayDeleteDefinition refuses a caller whose role would not let them delete a version, or with 0 all.
	MayDeleteDefinition(ctx context.Context, definitionID string, version int) error
	// ReplaceDefinitionAccess and ReplaceDecisionTable are refused as Stale unless what they replace still has the ETag.
	ReplaceDefinitionAccess(ctx context.Context, definitionID string, access api.Access, etag string) (api.Access, error)
	ReplaceDecisionTable(ctx context.Context, id string, file []byte, etag string) (api.DecisionTable, error)
	// DefinitionRights says whether the caller may edit a definition, and whether they may read all its instances.
	DefinitionRights(ctx context.Context, definitionID string) (edits, views bool, err error)
	// GrantedDefinitions gives the ids of those that name the caller among their editors, and among their viewers.
	GrantedDefinitions(ctx context.Context) (edited, viewed []string, err error)
	// LatestActs is Events with the newest first, and with the whole append around each. Unless all are asked for, it
	// leaves out what nobody chose to do.
	LatestActs(ctx context.Context, query api.EventQuery, all bool) (api.Page[[]api.Event], error)
	// EventsBefore gives those that precede an event in its stream, from the first, and at most a page of them.
	EventsBefore(ctx context.Context, event api.Event) ([]api.Event, error)
	// OwnUpload and OpenOwnUpload describe and read a file that the caller has uploaded, attached or not.
	OwnUpload(ctx context.Context, fileID string) (api.Attachment, error)
	OpenOwnUpload(ctx context.Context, fileID string) (api.Download, error)
	// MayComment refuses a caller whose comment on an instance would be refused.
	MayComment(ctx context.Context, instanceID string) error
	// DrawInstance is InstanceDiagram, worded by the caller.
	DrawInstance(ctx context.Context, id string, moment api.Moment, draw Draw) ([]byte, error)
	// PreviewErasure and PreviewUserErasure say what EraseInstance and EraseUser would do.
	PreviewErasure(ctx context.Context, instanceID string) (api.Erased, error)
	PreviewUserErasure(ctx context.Context, id string, requests bool) (api.Erased, error)
	// HoldOn gives the legal hold on an instance itself, or nil.
	HoldOn(ctx context.Context, instanceID string) (*api.Hold, error)
	// Retentions gives those of the definitions whose instances are not kept for good.
	Retentions(ctx context.Context) ([]retention.State, error)
	// MaxFileBytes is the size of the largest upload.
	MaxFileBytes() int64
	// WorkChanged is closed when an instance of the tenant next changes, and at
	// times when none has. Take it before reading, and no change is missed.
	WorkChanged() <-chan struct{}
}
