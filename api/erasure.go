package api

import (
	"context"
	"io"
	"time"

	"github.com/flowledger/flowledger/model"
)

type erasure interface {
	// EraseInstance destroys what an ended or deleted top-level instance and its children said, and keeps who acted and
	// when. Repeating it is harmless. It and the calls below are for admins.
	EraseInstance(ctx context.Context, id string, erase Erase) (Erased, error)
	// EraseUser destroys a disabled person's name, mail address, attributes and password. Their id stays.
	EraseUser(ctx context.Context, id string, erase EraseUser) (Erased, error)

	// PlaceHold keeps an instance, with its whole family, from being erased.
	PlaceHold(ctx context.Context, instanceID string, hold PlaceHold) (Hold, error)
	// LiftHold undoes PlaceHold.
	LiftHold(ctx context.Context, instanceID string) error
	// Holds lists the legal holds that stand. Auditors may too.
	Holds(ctx context.Context, paging Paging) (Page[Hold], error)

	// SetRetention has a definition's top-level instances erased some time after they end, old ones too.
	SetRetention(ctx context.Context, definitionID string, set SetRetention) (Retention, error)
	// Retention reads what SetRetention set. Auditors may too.
	Retention(ctx context.Context, definitionID string) (Retention, error)

	// UserData writes what is held about a person, as one JSON object. They may ask for their own.
	UserData(ctx context.Context, id string, to io.Writer) error
}

// Erase asks for an instance to be erased.
type Erase struct {
	// Reason stays in the log for good, so it should not repeat what is erased.
	Reason string `json:"reason"`
}

// EraseUser asks for a person to be erased.
type EraseUser struct {
	// Reason stays in the log for good, so it should not repeat what is erased.
	Reason string `json:"reason"`
	// Requests has the ended instances that they started erased too.
	Requests bool `json:"requests,omitempty"`
}

// Erased is what an erasure did.
type Erased struct {
	// Instances counts those that went, children included.
	Instances int `json:"instances"`
	// Physical is false if the log can only withhold the data, as EventStoreDB does.
	Physical bool `json:"physical"`
	// Kept names a person's requests that stay, since they still run or are on hold.
	Kept []string `json:"kept,omitempty"`
}

// PlaceHold asks for a legal hold.
type PlaceHold struct {
	Reason string `json:"reason"`
}

// Hold is a legal hold that stands.
type Hold struct {
	InstanceID string `json:"instanceId"`
	// RootID is the instance itself, or the top-level one that it is a part of.
	RootID string    `json:"rootId"`
	Reason string    `json:"reason"`
	By     string    `json:"by"`
	Since  time.Time `json:"since"`
}

// SetRetention says how long ended instances are kept.
type SetRetention struct {
	// After is empty to keep them for good.
	After model.Duration `json:"after,omitempty"`
	// DryRun changes nothing, and only counts.
	DryRun bool `json:"-"`
}

// Retention is how long a definition's ended instances are kept.
type Retention struct {
	After model.Duration `json:"after,omitempty"`
	// Due is given by a dry run: how many top-level instances would go now.
	Due *int `json:"due,omitempty"`
}

// ErasedEvents says how many of a log's events have lost their data, by whom and why.
type ErasedEvents struct {
	Events int `json:"events"`
	// By has up to 1,000 different reasons. An actor's further ones are counted together, under an empty one.
	By []ErasureTally `json:"by"`
}

// ErasureTally counts the erasures that one actor made for one reason.
type ErasureTally struct {
	Tenant string `json:"tenant"`
	Actor  string `json:"actor"`
	Reason string `json:"reason"`
	// Events counts those whose data is gone, and LastAt is the time of the latest erasure.
	Events int       `json:"events"`
	LastAt time.Time `json:"lastAt"`
}
