package events

import (
	"time"

	"github.com/flowledger/flowledger/model"
)

var definitionFacts = []factType{
	of[DefinitionCreated](), of[DraftSaved](), of[CallsPinned](), of[Published](), of[VersionRetracted](),
	of[Retracted](),
	of[DefinitionSuspended](), of[DefinitionActivated](), of[VersionDeleted](), of[DefinitionDeleted](),
	of[ConsumersUpdated](),
	of[ContentStored](), of[PackageSaved](), of[PackageDeleted](),
}

// ContentID is the SHA-256 of a stored file, in hexadecimal, and the id of its stream.
type ContentID string

// Version is one version of a definition, by reference to its contents.
type Version struct {
	Number    int       `json:"version"`
	ID        string    `json:"versionId"`
	Name      string    `json:"name,omitempty"`
	Format    string    `json:"format"`
	CreatedAt time.Time `json:"createdAt"`
	Model     ContentID `json:"model"`
	// Source is the file as uploaded. It is empty for a version that the engine wrote.
	Source ContentID `json:"source,omitempty"`
	// Notes holds what only the file shows: its problems, and the line of each part.
	Notes ContentID `json:"notes,omitempty"`
	// Faults is a digest of the errors among those problems, or empty.
	Faults string `json:"faults,omitempty"`
}

// Notes are what only a version's file shows. They are stored as a file of their own.
type Notes struct {
	Problems []model.Problem `json:"problems,omitempty"`
	Places   model.Places    `json:"places,omitzero"`
}

// Release names a published version.
type Release struct {
	DefinitionID string `json:"definitionId"`
	Version      int    `json:"version"`
}

// DefinitionCreated precedes the first draft, and the first after a delete.
type DefinitionCreated struct{}

// DraftSaved adds a version, or overwrites the latest if the number is the same.
type DraftSaved struct {
	Version
	// RevertedFrom is the version of which it is a copy.
	RevertedFrom int `json:"revertedFrom,omitempty"`
	// Cause is the publication that its calls were re-pinned for.
	Cause *Release `json:"cause,omitempty"`
}

// CallsPinned writes callees' versions into the draft as it is published.
type CallsPinned struct {
	Version int       `json:"version"`
	Model   ContentID `json:"model"`
}

// Published makes the latest version the one that starts.
type Published struct {
	Version int `json:"version"`
	// Cascades means that its consumers are to be re-pinned, until ConsumersUpdated.
	Cascades bool `json:"cascades,omitempty"`
}

// ConsumersUpdated ends the cascade of a version.
type ConsumersUpdated struct {
	Version   int `json:"version"`
	Updated   int `json:"updated"`
	LeftAlone int `json:"leftAlone"`
}

// VersionRetracted takes a version offline because another is published.
type VersionRetracted struct {
	Version int `json:"version"`
}

// Retracted takes the published version offline by hand.
type Retracted struct {
	Version int `json:"version"`
}

// DefinitionSuspended stops new starts.
type DefinitionSuspended struct{}

// DefinitionActivated allows them again.
type DefinitionActivated struct{}

// VersionDeleted removes one version of several.
type VersionDeleted struct {
	Version int `json:"version"`
	// Latest is the highest that remains, and LatestIsDraft whether it has never been published.
	Latest        Version `json:"latest"`
	LatestIsDraft bool    `json:"latestIsDraft,omitempty"`
}

// DefinitionDeleted removes every version so far.
type DefinitionDeleted struct {
	// Through is the highest number ever used.
	Through int `json:"through"`
}

// ContentStored is one part of a file. It has Text if the part is UTF-8, else Bytes.
type ContentStored struct {
	Parts int    `json:"parts"`
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"bytes,omitempty"`
}

// PackageSaved creates or replaces a package.
type PackageSaved struct {
	Name         string                 `json:"name,omitempty"`
	Start        string                 `json:"start,omitempty"`
	Data         model.Variables        `json:"data,omitempty"`
	Participants map[string]model.Rules `json:"participants,omitempty"`
}

// PackageDeleted removes a package.
type PackageDeleted struct{}

// The stored names.

func (*DefinitionCreated) EventType() string   { return "DefinitionCreated" }
func (*DraftSaved) EventType() string          { return "DraftSaved" }
func (*CallsPinned) EventType() string         { return "CallsPinned" }
func (*Published) EventType() string           { return "Published" }
func (*VersionRetracted) EventType() string    { return "VersionRetracted" }
func (*Retracted) EventType() string           { return "Retracted" }
func (*DefinitionSuspended) EventType() string { return "DefinitionSuspended" }
func (*DefinitionActivated) EventType() string { return "DefinitionActivated" }
func (*VersionDeleted) EventType() string      { return "VersionDeleted" }
func (*DefinitionDeleted) EventType() string   { return "DefinitionDeleted" }
func (*ConsumersUpdated) EventType() string    { return "ConsumersUpdated" }
func (*ContentStored) EventType() string       { return "ContentStored" }
func (*PackageSaved) EventType() string        { return "PackageSaved" }
func (*PackageDeleted) EventType() string      { return "PackageDeleted" }
