package api

import (
	"encoding/json"
)

// ExportFormat is a kind of spreadsheet. Empty means ExportCSV.
type ExportFormat string

// The formats of an export.
const (
	ExportCSV  ExportFormat = "csv"
	ExportXLSX ExportFormat = "xlsx"
)

// ExportQuery selects the rows of an export, which is never paged. With a DefinitionID, each field has a column.
type ExportQuery struct {
	InstanceQuery
	Format ExportFormat `query:"format"`
}

// ReportQuery selects the instances of a report, which is never paged or sorted.
type ReportQuery struct {
	InstanceQuery
	// By is "status", "starter", "department", "month" or "var.NAME". Without it there are no groups.
	By string `query:"by"`
	// Sum names a number field.
	Sum string `query:"sum"`
}

// Report is what some instances add up to.
type Report struct {
	Count int `json:"count"`
	// Sum is exact in decimal, and 0 if none was asked for.
	Sum json.Number `json:"sum"`
	// Groups are in order of key. An instance with several values is in the group of each.
	Groups []ReportGroup `json:"groups"`
	Steps  []ReportStep  `json:"steps"`
}

// ReportGroup is the instances that share a key.
type ReportGroup struct {
	// Key is a text such as "2026-03", or a field's value. It is nil for those that have none, which come last.
	Key   any         `json:"key"`
	Count int         `json:"count"`
	Sum   json.Number `json:"sum"`
}

// ReportStep counts the work items of one task.
type ReportStep struct {
	Node     string `json:"node"`
	Name     string `json:"name"`
	Open     int    `json:"open"`
	Finished int    `json:"finished"`
	// Overdue counts those, open or not, whose deadline passed while they were open.
	Overdue int `json:"overdue"`
	// MedianSeconds and P90Seconds are how long the finished ones took, and 0 if there are none.
	MedianSeconds float64 `json:"medianSeconds"`
	P90Seconds    float64 `json:"p90Seconds"`
}
