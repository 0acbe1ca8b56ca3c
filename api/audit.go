package api

import (
	"context"
	"encoding/json"
	"io"
	"time"
)

type audit interface {
	// InstanceHistory lists an instance's events, oldest first; for admins also after a delete.
	InstanceHistory(ctx context.Context, id string, paging Paging) (Page[Event], error)
	// DefinitionHistory lists a definition's events, oldest first; for admins also after a delete.
	DefinitionHistory(ctx context.Context, definitionID string, paging Paging) (Page[Event], error)
	// Events lists the tenant's events in order. It is for admins.
	Events(ctx context.Context, query EventQuery) (Page[Event], error)
	// FollowEvents calls handle for each event after query.After, past and to
	// come, until the context ends or handle fails. It is for admins.
	FollowEvents(ctx context.Context, query EventQuery, handle func(Event) error) error
	// WhatIf re-runs what happened in a definition's instances against its
	// latest version or a file. It writes and calls nothing. It is for admins.
	WhatIf(ctx context.Context, definitionID string, request WhatIf) (WhatIfReport, error)
	// Health says how far the read models and subscribers are. It is for admins.
	Health(ctx context.Context) (Health, error)

	// Rebuild makes the read models anew beside the live ones, then switches.
	// It and the calls below concern all tenants, and need the root token.
	Rebuild(ctx context.Context) (RebuildReport, error)
	// Seal is a small digest of the whole log so far, to keep elsewhere.
	Seal(ctx context.Context) (json.RawMessage, error)
	// Verify checks every hash chain, and that the log still holds what a seal covered, if one is given.
	Verify(ctx context.Context, seal json.RawMessage) (Verdict, error)
	// Backup writes the whole log, one JSON event a line.
	Backup(ctx context.Context, to io.Writer) error
}

// Event is one fact in the log.
type Event struct {
	ID string `json:"id"`
	// Position is opaque. It orders events only within one store.
	Position string    `json:"position"`
	Stream   string    `json:"stream"`
	Revision int       `json:"revision"`
	Type     string    `json:"type"`
	At       time.Time `json:"at"`
	Actor    string    `json:"actor"`
	// Schema is the version of the shape of Data, which each type counts from 1.
	Schema int `json:"schema"`
	// Via is the admin or application that acted for Actor.
	Via string `json:"via"`
	// CausationID is the event that a subscriber was following up.
	CausationID string `json:"causationId"`
	// Data has password and token hashes left out.
	Data json.RawMessage `json:"data"`
	Hash string          `json:"hash"`
	// Erased means that Data is gone for good, and is null.
	Erased bool `json:"erased,omitempty"`
}

// EventQuery filters the feed. Empty fields match all; From and To are inclusive. An unknown Type is refused.
type EventQuery struct {
	Paging
	After string `query:"after"`
	Type  string `query:"type"`
	Actor string `query:"actor"`
	// Via is the admin or application that acted in someone's name.
	Via  string    `query:"via"`
	From time.Time `query:"from"`
	To   time.Time `query:"to"`
}

// WhatIf says what to try.
type WhatIf struct {
	// Limit is how many instances to check, newest first. Zero means 1000.
	Limit int `json:"limit,omitempty"`
	// File is tried instead of the latest version.
	File *File `json:"file,omitempty"`
}

// WhatIfReport names the instances that would have gone differently.
type WhatIfReport struct {
	Checked  int          `json:"checked"`
	Diverged []Divergence `json:"diverged"`
}

// Divergence is an instance's first difference.
type Divergence struct {
	InstanceID string `json:"instanceId"`
	// Revision is that of the event after which the two runs part.
	Revision int `json:"revision"`
	// Was and Now are where the instance waited, and would have waited.
	Was       []Stop `json:"was"`
	Now       []Stop `json:"now"`
	WasStatus Status `json:"wasStatus"`
	NowStatus Status `json:"nowStatus"`
	// Reason is set when the model would have refused what happened, or reached another end.
	Reason string `json:"reason,omitempty"`
}

// Stop is a node that waits, with its people.
type Stop struct {
	Node string `json:"node"`
	People
}

// Health is how well a node keeps up with its log.
type Health struct {
	Followers []Follower `json:"followers"`
	// Parked counts the tenant's parked work. It is 0 while the read models cannot tell.
	Parked int `json:"parked"`
}

// Follower is a projector or a subscriber, or a rebuild under way.
type Follower struct {
	Name string `json:"name"`
	// Kind is "projector", "subscriber" or "rebuild".
	Kind string `json:"kind"`
	// Progress is the share of the log that it has handled, from 0 to 1.
	Progress float64 `json:"progress"`
	// LagSeconds is how long it has been behind.
	LagSeconds float64 `json:"lagSeconds"`
	// Error is why it is stuck.
	Error string `json:"error,omitempty"`
}

// RebuildReport says how much a rebuild read.
type RebuildReport struct {
	Events int `json:"events"`
}

// Verdict is the result of checking a log or a backup.
type Verdict struct {
	OK     bool `json:"ok"`
	Events int  `json:"events"`
	// Files counts the uploaded files that were read and found whole.
	Files int `json:"files,omitempty"`
	// Erased is nil for a log without erasures.
	Erased *ErasedEvents `json:"erased,omitempty"`
	// Fault names the first changed, missing or reordered event, or else the first changed or missing file.
	Fault string `json:"fault,omitempty"`
}
