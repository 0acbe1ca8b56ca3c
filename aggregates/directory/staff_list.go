package directory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// The columns of a staff list that are no attributes.
const (
	ColumnID         = "id"
	ColumnName       = "name"
	ColumnEmail      = "email"
	ColumnManager    = "manager"
	ColumnDepartment = "department"
	ColumnGroups     = "groups"
	ColumnDisabled   = "disabled"
)

var (
	ownColumns = []string{ColumnID, ColumnName, ColumnEmail, ColumnManager, ColumnDepartment, ColumnGroups, ColumnDisabled}
	// As attributes, these would put passwords into the log as they are, and look like rights that they do not give.
	ignoredColumns = []string{"password", "passwords", "roles"}
)

// StaffList is a spreadsheet of people whose header has been understood.
type StaffList struct {
	// Rows are those below the header.
	Rows []values.Row
	// Ignored are the columns that are neither taken nor made attributes.
	Ignored []string
	// columns has the own ones in lower case, attributes as they are written, and "" where there is no header.
	columns []string
	idAt    int
}

// NewStaffList finds the header, which may have a title above it.
func NewStaffList(rows []values.Row) (*StaffList, error) {
	const longestTitle = 10
	var faults values.RowFaults
	isID := func(cell string) bool { return strings.EqualFold(cell, ColumnID) }
	at := slices.IndexFunc(rows[:min(len(rows), longestTitle)],
		func(row values.Row) bool { return slices.ContainsFunc(row.Cells, isID) })
	switch {
	case len(rows) == 0:
		faults.Add(1, "the file is empty; begin with a header such as id, name, email")
		return nil, faults.Err()
	case at < 0:
		faults.Add(rows[0].Number,
			`no column is headed "id"; add one with what each person signs in with, or move the list to the first sheet`)
		return nil, faults.Err()
	}
	header := rows[at]
	list := &StaffList{idAt: slices.IndexFunc(header.Cells, isID), columns: slices.Clone(header.Cells)}
	seen := map[string]bool{}
	for i, cell := range header.Cells {
		lower := strings.ToLower(cell)
		switch {
		case cell != "" && seen[lower]:
			faults.Add(header.Number, "two columns are headed %.40q; rename or remove one", cell)
		case slices.Contains(ownColumns, lower):
			list.columns[i] = lower
		case slices.Contains(ignoredColumns, lower):
			list.Ignored = append(list.Ignored, cell)
		}
		seen[lower] = true
	}
	// Lists that were joined, or laid out for printing, repeat their header.
	list.Rows = slices.DeleteFunc(rows[at+1:], func(row values.Row) bool { return slices.Equal(row.Cells, header.Cells) })
	return list, faults.Err()
}

// ID is that of a row's person.
func (l *StaffList) ID(row values.Row) string { return row.Cell(l.idAt) }

// Cell is a row's text in one of the own columns, and empty if the list lacks that.
func (l *StaffList) Cell(row values.Row, column string) string {
	at := slices.Index(l.columns, column)
	if at < 0 {
		return ""
	}
	return row.Cell(at)
}

// shortened is how a spreadsheet saves a long number that it has rounded.
var shortened = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)

// A remark or a total below the list must not become a user. A total may have sums beside it.
var (
	remark = regexp.MustCompile(`[\s:：]|^[^\pL\pN]`)
	total  = regexp.MustCompile(`(?i)^((grand )?total|合计|总计)[:：]?$`)
)

func (l *StaffList) isNote(row values.Row) bool {
	if len(l.columns) == 1 || row.Number != l.Rows[len(l.Rows)-1].Number {
		return false
	}
	return total.MatchString(l.ID(row)) || len(row.Cells) == 1 && remark.MatchString(l.ID(row))
}

// Patch is what a row says of a person. Department is the id of the one that the row names. An empty cell removes
// its value.
func (l *StaffList) Patch(row values.Row, person *Person, department string) (patch api.PatchUser, err error) {
	if shortened.MatchString(l.ID(row)) {
		return patch, api.InvalidRequest.Errorf("the id %s has been rounded by a spreadsheet; format the column as text",
			l.ID(row))
	}
	if l.isNote(row) {
		return patch, api.InvalidRequest.Errorf(
			"%.40q looks like a note below the list; remove it, or move it up if it is a person", l.ID(row))
	}
	for i, cell := range row.Cells {
		if cell != "" && (i >= len(l.columns) || l.columns[i] == "") {
			return patch, api.InvalidRequest.Errorf(
				"%.40q stands in column %d, which has no header; add one, or put quotes around a cell that holds a comma", cell,
				i+1)
		}
	}
	patch.Attributes = model.Variables{}
	maps.Copy(patch.Attributes, person.Attributes)
	for i, column := range l.columns {
		switch cell := row.Cell(i); column {
		case "", ColumnID:
		case ColumnName:
			patch.Name = &cell
		case ColumnEmail:
			patch.Email = &cell
		case ColumnManager:
			patch.Manager = &cell
		case ColumnDepartment:
			patch.Department = &department
		case ColumnGroups:
			if groups := values.SplitList(cell); !sameMembers(groups, person.Groups) {
				patch.Groups = groups
			}
		case ColumnDisabled:
			disabled, known := truths[strings.ToLower(cell)]
			if !known {
				return patch, api.InvalidRequest.Errorf("disabled is %.40q; write yes or no, or leave it empty for no", cell)
			}
			patch.Disabled = &disabled
		default:
			if !slices.Contains(l.Ignored, column) {
				setAttribute(patch.Attributes, column, cell)
			}
		}
	}
	return patch, nil
}

// truths includes what spreadsheets write for TRUE and FALSE in the commonest languages.
var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "1": true, "x": true, "disabled": true,
	"是": true, "wahr": true, "vrai": true, "verdadero": true,
	"false": false, "no": false, "n": false, "0": false, "": false,
	"enabled": false, "否": false, "falsch": false, "faux": false, "falso": false,
}

// setAttribute keeps the spelling of a name that the person has already, since models read it by that.
func setAttribute(attributes model.Variables, name, text string) {
	if _, exact := attributes[name]; !exact {
		spelt := ""
		for known := range attributes {
			if strings.EqualFold(known, name) {
				spelt = max(spelt, known)
			}
		}
		name = cmp.Or(spelt, name)
	}
	if text == "" {
		delete(attributes, name)
	} else {
		attributes[name] = text
	}
}

// Differences lists what a staff list's columns show differently of a person before and after.
func Differences(before, after *Person) []api.StaffChange {
	changes := []api.StaffChange{}
	for _, own := range []api.StaffChange{
		{Column: ColumnName, Was: before.Name, Now: after.Name},
		{Column: ColumnEmail, Was: before.Email, Now: after.Email},
		{Column: ColumnManager, Was: before.Manager, Now: after.Manager},
		{Column: ColumnDepartment, Was: before.Department, Now: after.Department},
		{Column: ColumnGroups, Was: strings.Join(before.Groups, ", "), Now: strings.Join(after.Groups, ", ")},
		{Column: ColumnDisabled, Was: strconv.FormatBool(before.Disabled), Now: strconv.FormatBool(after.Disabled)},
	} {
		if own.Was != own.Now {
			changes = append(changes, own)
		}
	}
	both := model.Variables{}
	maps.Copy(both, before.Attributes)
	maps.Copy(both, after.Attributes)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if was, now := before.Attributes[name], after.Attributes[name]; !values.Equal(was, now) {
			changes = append(changes, api.StaffChange{Column: name, Was: values.Text(was), Now: values.Text(now)})
		}
	}
	return changes
}
