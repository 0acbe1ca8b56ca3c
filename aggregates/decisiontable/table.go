// Package decisiontable holds the rules of decision tables: rows of conditions and results, of which the first that
// matches counts.
package decisiontable

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Bounds of a table. It is stored in one append.
const (
	MaxRows    = 10_000
	MaxColumns = 100
	MaxBytes   = 768 << 10
)

// Table is compiled. It never changes, so it is safe to share.
type Table struct {
	// conditions and results are the names of those columns.
	conditions, results []string
	rows                []row
	size                int
}

type row struct {
	conditions []condition
	results    []any
}

// ResultName gives the name of a result's column, or reports false for a condition's.
func ResultName(header string) (name string, isResult bool) {
	name, isResult = strings.CutPrefix(header, "=")
	return strings.TrimSpace(name), isResult
}

func newTable(columns []string) (*Table, error) {
	t := &Table{}
	for i, header := range columns {
		name, isResult := ResultName(header)
		names := &t.conditions
		if isResult {
			names = &t.results
		}
		switch {
		case name == "":
			return nil, fmt.Errorf("column %d has no name; give it one, or remove it", i+1)
		case name == "#NAME?":
			return nil, fmt.Errorf(
				"the spreadsheet took the name of column %d for a formula; type an apostrophe before the =", i+1)
		case slices.Contains(*names, name):
			return nil, fmt.Errorf("two columns are named %.60q; rename one", header)
		}
		*names = append(*names, name)
	}
	if len(t.results) == 0 {
		return nil, errors.New("no column is a result; begin the name of one with =, as in =approver")
	}
	return t, nil
}

var failedFormula = regexp.MustCompile(`^#(N/A|NAME\?|(DIV/0|REF|VALUE|NUM|NULL)!)$`)

// addRow takes a cell for each column, and gives the faults of those that cannot be read. Stored tables pass through
// it too, so it must never refuse what a release has accepted.
func (t *Table) addRow(columns, cells []string) (faults []string) {
	var r row
	for i, header := range columns {
		if failedFormula.MatchString(cells[i]) {
			faults = append(faults, fmt.Sprintf("the formula under %.60q gave %s; mend it", header, cells[i]))
		}
		if _, isResult := ResultName(header); isResult {
			if isFormatted(cells[i]) {
				faults = append(faults, fmt.Sprintf("%.60q under %.60q cannot be read: write a number like 5000 or 2.5, "+
					"without separators or needless zeros, or put double quotes around it if it is text", cells[i], header))
			}
			r.results = append(r.results, ValueOf(cells[i]))
			continue
		}
		parsed, err := parseCondition(cells[i])
		if err != nil {
			faults = append(faults, fmt.Sprintf("%.60q under %.60q cannot be read: %v", cells[i], header, err))
		}
		r.conditions = append(r.conditions, parsed)
		t.size += len(parsed.values)
	}
	t.rows, t.size = append(t.rows, r), t.size+len(columns)
	return faults
}

// Size is the work that one decision may take.
func (t *Table) Size() int { return t.size }

// Decide gives the number of the first row that matches, from 1, and its results; or 0 and nil. A value that is not
// given matches only a cell that takes anything.
func (t *Table) Decide(given map[string]any) (number int, results map[string]any) {
	inputs := make([]input, len(t.conditions))
	for i, name := range t.conditions {
		inputs[i] = inputOf(valueFor(name, given))
	}
	found := slices.IndexFunc(t.rows, func(r row) bool { return r.matches(inputs) })
	if found < 0 {
		return 0, nil
	}
	results = make(map[string]any, len(t.results))
	for i, name := range t.results {
		results[name] = t.rows[found].results[i]
	}
	return found + 1, results
}

// valueFor finds a column's value under its name or, failing that, another spelling: "Cost centre" takes costCentre.
func valueFor(column string, given map[string]any) any {
	if value, found := given[column]; found {
		return value
	}
	nearest := ""
	for name := range given {
		if name > nearest && SameName(name, column) {
			nearest = name
		}
	}
	if nearest == "" {
		return nil
	}
	return given[nearest]
}

// SameName reports whether a value's name is a spelling of a column's.
func SameName(name, column string) bool {
	return strings.EqualFold(bare.Replace(name), bare.Replace(column))
}

var bare = strings.NewReplacer(" ", "", "\u00a0", "", "_", "", "-", "")

func (r row) matches(inputs []input) bool {
	for i := range inputs {
		if !r.conditions[i].holds(inputs[i]) {
			return false
		}
	}
	return true
}
