package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type forms interface {
	// PreviewStart says what a start would lead to: its faults, its computed values and who would be asked. It
	// writes and calls nothing.
	PreviewStart(ctx context.Context, start PreviewStart) (Preview, error)
	// PreviewFinish does the same for finishing a work item.
	PreviewFinish(ctx context.Context, id string, finish Finish) (Preview, error)
	// PreviewInstance gives the tasks of an instance that have not opened yet.
	PreviewInstance(ctx context.Context, id string) (Route, error)
	// AddComment remarks on an instance that the caller may read, other than only as an auditor.
	AddComment(ctx context.Context, id string, comment NewComment) (Comment, error)
	// Comments lists an instance's comments, oldest first.
	Comments(ctx context.Context, id string, paging Paging) (Page[Comment], error)
}

// FieldError is one fault in what was filled in, or in a spreadsheet.
type FieldError struct {
	// Field is a path such as "lines[1].amount". It is empty for a check that names no field.
	Field string    `json:"field"`
	Code  FaultCode `json:"code,omitempty"`
	// Row is set for a spreadsheet, and counts from 1 as a spreadsheet program does. Field is then the column, if any.
	Row int `json:"row,omitempty"`
	// Message reads well beside the field, so it does not name it.
	Message string `json:"message"`
}

// FaultCode says which rule a value breaks.
type FaultCode string

// The faults.
const (
	FaultRequired FaultCode = "required"
	FaultType     FaultCode = "type"
	FaultMin      FaultCode = "min"
	FaultMax      FaultCode = "max"
	FaultScale    FaultCode = "scale"
	FaultPattern  FaultCode = "pattern"
	FaultOption   FaultCode = "option"
	// FaultUnknown is for a variable or column that is not asked for, and for a user, department or upload that
	// there is not.
	FaultUnknown FaultCode = "unknown"
	FaultCheck   FaultCode = "check"
)

// FieldChange is an input that someone changed as they approved or amended. Nil stands for no value.
type FieldChange struct {
	Field string `json:"field"`
	Label string `json:"label,omitempty"`
	From  any    `json:"from"`
	To    any    `json:"to"`
}

// Attachment is an uploaded file.
type Attachment struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// PreviewStart is a start to try out.
type PreviewStart struct {
	DefinitionID string          `json:"definitionId"`
	Variables    model.Variables `json:"variables,omitempty"`
	Choices      Choices         `json:"choices,omitzero"`
	// Version may be a draft, and Starter anyone. Both are for designers.
	Version int    `json:"version,omitempty"`
	Starter string `json:"starter,omitempty"`
}

// Preview is what sending a form would lead to.
type Preview struct {
	Errors []FieldError `json:"errors"`
	// Variables are the values as they would be kept, with the computed ones.
	Variables model.Variables `json:"variables"`
	// Omitted holds the paths of the fields whose condition does not hold.
	Omitted []string `json:"omitted"`
	// Needs are the choices that sending it has to make.
	Needs []Need `json:"needs"`
	Route
}

// Route is the tasks that would open, in order, if everyone approved.
type Route struct {
	Steps []Step `json:"steps"`
	// Complete is false where the way on depends on something not yet known.
	Complete bool `json:"complete"`
}

// Step is a task that would open, and who would be asked.
type Step struct {
	Node     string     `json:"node"`
	Name     string     `json:"name"`
	Mode     model.Mode `json:"mode"`
	UserIDs  []string   `json:"userIds"`
	GroupIDs []string   `json:"groupIds"`
	// DepartmentIDs stand for their members, and those of the departments below them.
	DepartmentIDs []string `json:"departmentIds,omitempty"`
}

// NewComment is a remark to add. It needs text or a file.
type NewComment struct {
	Text string `json:"text,omitempty"`
	// Files are the ids of the caller's uploads.
	Files []string `json:"files,omitempty"`
}

// Comment is a remark on an instance.
type Comment struct {
	ID    string       `json:"id"`
	Actor string       `json:"actor"`
	At    time.Time    `json:"at"`
	Text  string       `json:"text"`
	Files []Attachment `json:"files"`
}
