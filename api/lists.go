package api

import (
	"context"
	"io"
	"net/url"

	"github.com/flowledger/flowledger/model"
)

type lists interface {
	// InboxCounts counts the caller's open items.
	InboxCounts(ctx context.Context) (InboxCounts, error)
	// FinishMany decides up to 1000 work items alike. Each stands or fails alone.
	FinishMany(ctx context.Context, finish FinishMany) ([]BulkResult, error)
	// ExportInstances writes those that the caller may read as a spreadsheet. A refusal comes before the first byte;
	// after any other error, what was written is only a part.
	ExportInstances(ctx context.Context, query ExportQuery, to io.Writer) error
	// Report counts and sums a definition's instances. It is for admins, auditors and the definition's viewers.
	Report(ctx context.Context, definitionID string, query ReportQuery) (Report, error)
	// DefinitionAccess reads who edits and who views one definition.
	DefinitionAccess(ctx context.Context, definitionID string) (Access, error)
	// SetDefinitionAccess replaces them. It is for admins.
	SetDefinitionAccess(ctx context.Context, definitionID string, access Access) (Access, error)
}

// Search is what every list of instances or work items takes. On an item, it looks at the item's instance.
type Search struct {
	// Words, between spaces, must each occur in any letter case in the instance's id, name or business key, its
	// definition's name, its starter's id, or a text input.
	Words  string      `query:"q"`
	Fields FieldFilter `query:"var"`
	// From, inclusive, and To, exclusive, bound when the instance started. Each is an RFC 3339 time, or a date, which
	// is midnight in TimeZone. That is an IANA name, and UTC if empty.
	From     string `query:"from"`
	To       string `query:"to"`
	TimeZone string `query:"timeZone"`
	// Department is the one that the starter was in at the time, or one above it.
	Department string `query:"department"`
	// Sort is "startedAt" for instances, "createdAt" or "dueAt" for items, or "var.NAME"; with "-" in front,
	// descending. Missing values come last.
	Sort string `query:"sort"`
	// Total asks for [Page.Total].
	Total bool `query:"total"`
}

// FieldFilter holds conditions on the present values of inputs and form fields, written as in a URL:
// "var.amount.gte=100&var.city=Rome". Its methods add one each.
type FieldFilter string

// Is wants a field to have a value. Of several for one field, any may match.
func (f FieldFilter) Is(name, value string) FieldFilter { return f.with(name, value) }

// AtLeast wants a field to have a value or a greater one.
func (f FieldFilter) AtLeast(name, value string) FieldFilter { return f.with(name+".gte", value) }

// AtMost wants a field to have a value or a lesser one.
func (f FieldFilter) AtMost(name, value string) FieldFilter { return f.with(name+".lte", value) }

func (f FieldFilter) with(parameter, value string) FieldFilter {
	if f != "" {
		f += "&"
	}
	return f + FieldFilter(url.QueryEscape("var."+parameter)+"="+url.QueryEscape(value))
}

// SummaryField is an input that says what a request is about.
type SummaryField struct {
	Name string `json:"name"`
	// Label is the name, if the input has no label.
	Label string `json:"label"`
	Value any    `json:"value"`
}

// Waiting is a task that an instance, or one of its children, waits for, and the people who may act on it.
type Waiting struct {
	Node          string   `json:"node"`
	Name          string   `json:"name"`
	UserIDs       []string `json:"userIds"`
	GroupIDs      []string `json:"groupIds"`
	DepartmentIDs []string `json:"departmentIds,omitempty"`
}

// InboxCounts are the numbers of a person's open items.
type InboxCounts struct {
	Open         int            `json:"open"`
	Overdue      int            `json:"overdue"`
	ByDefinition map[string]int `json:"byDefinition"`
}

// FinishMany is one decision for many work items.
type FinishMany struct {
	IDs []string `json:"ids"`
	// Outcome is model.Approve, the default, or model.Reject.
	Outcome model.Outcome `json:"outcome,omitempty"`
	Comment string        `json:"comment,omitempty"`
}

// Access names the people who have rights on one definition.
type Access struct {
	// Editors save and publish it without the role designer.
	Editors People `json:"editors"`
	// Viewers read all its instances, and its reports.
	Viewers People `json:"viewers"`
}
