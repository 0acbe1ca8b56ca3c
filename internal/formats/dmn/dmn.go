// Package dmn turns DMN decisions whose rules are plain tests into decision tables.
package dmn

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/formats/foreign"
)

// Decision is one decision of a file.
type Decision struct {
	ID string
	// Table is a decision table in CSV. Map has, for api.Import, an entry for each result, which reads that table.
	Table []byte
	Map   []string
	// Err says why it is no table here.
	Err error
}

type document struct {
	Decisions []struct {
		ID    string  `xml:"id,attr"`
		Table *table  `xml:"decisionTable"`
		Needs []entry `xml:"informationRequirement>requiredDecision"`
	} `xml:"decision"`
}

type table struct {
	HitPolicy string `xml:"hitPolicy,attr"`
	Inputs    []struct {
		Variable string `xml:"inputExpression>text"`
	} `xml:"input"`
	Outputs []struct {
		Name string `xml:"name,attr"`
	} `xml:"output"`
	Rules []struct {
		Tests   []entry `xml:"inputEntry"`
		Results []entry `xml:"outputEntry"`
	} `xml:"rule"`
}

type entry struct {
	Text string `xml:"text"`
}

// Read gives a file's decisions.
func Read(source []byte) ([]Decision, error) {
	var read document
	if err := foreign.XMLDecoder(source).Decode(&read); err != nil {
		return nil, fmt.Errorf("the XML is malformed: %.200s", err.Error())
	}
	decisions := make([]Decision, len(read.Decisions))
	for i, written := range read.Decisions {
		decisions[i] = Decision{ID: written.ID}
		decisions[i].Err = decisions[i].convert(written.Table)
		if len(written.Needs) > 0 {
			decisions[i].Err = errors.New("it needs the result of another decision")
		}
	}
	return decisions, nil
}

var name = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (d *Decision) convert(t *table) error {
	if t == nil {
		return errors.New("it is no decision table")
	}
	if policy := cmp.Or(t.HitPolicy, "UNIQUE"); policy != "UNIQUE" && policy != "FIRST" && policy != "ANY" {
		return fmt.Errorf("its hit policy is %.40s, and a table here gives the first rule that holds", policy)
	}
	var header, given []string
	for _, input := range t.Inputs {
		header = append(header, strings.TrimSpace(input.Variable))
	}
	for _, output := range t.Outputs {
		header = append(header, "="+output.Name)
	}
	seen := map[string]bool{}
	for _, column := range header {
		if seen[strings.ToLower(column)] {
			return fmt.Errorf("it has two columns %.60q", column)
		}
		seen[strings.ToLower(column)] = true
		if !name.MatchString(strings.TrimPrefix(column, "=")) {
			return fmt.Errorf("its column %.60q is not a plain name", column)
		}
	}
	rows, booleans, err := t.rows()
	if err != nil {
		return err
	}
	for i, variable := range header[:len(t.Inputs)] {
		value := string(expression.Reference(variable))
		if booleans[i] {
			value = "text(" + value + ")"
		}
		given = append(given, fmt.Sprintf("%q: %s", variable, value))
	}
	for i, output := range t.Outputs {
		result := fmt.Sprintf("get(decide(%q, {%s}), %q)", d.ID, strings.Join(given, ", "), output.Name)
		if booleans[len(t.Inputs)+i] {
			result = fmt.Sprintf(`get({"true": true, "false": false}, text(%s))`, result)
		}
		d.Map = append(d.Map, fmt.Sprintf("decision:%s:%s=%s", d.ID, output.Name, result))
	}
	var file bytes.Buffer
	err = csv.NewWriter(&file).WriteAll(append([][]string{header}, rows...))
	d.Table = file.Bytes()
	return err
}

const (
	number = `-?\d+(?:\.\d+)?`
	value  = `(?:"[^"\\]*"|` + number + `|true|false)`
	list   = value + `(?:\s*,\s*` + value + `)*`
)

var (
	plainResult = regexp.MustCompile(`^` + value + `?$`)
	plainTest   = regexp.MustCompile(`^(?:|-|(?:!=\s*)?` + list + `|[<>]=?\s*` + number +
		`|[\[(]` + number + `\.\.` + number + `[\])])$`)
	negation = regexp.MustCompile(`^not\((.*)\)$`)
)

// rows also says which columns hold booleans, which a table has only as text.
func (t *table) rows() (rows [][]string, booleans map[int]bool, err error) {
	booleans = map[int]bool{}
	for number, rule := range t.Rules {
		if len(rule.Tests) != len(t.Inputs) || len(rule.Results) != len(t.Outputs) {
			return nil, nil, fmt.Errorf("rule %d has not one entry for each column", number+1)
		}
		var row []string
		for column, written := range append(rule.Tests, rule.Results...) {
			cell, plain := strings.TrimSpace(written.Text), plainResult
			if column < len(t.Inputs) {
				// Flowable writes == before a value, and FEEL not() around a list.
				cell, plain = negation.ReplaceAllString(strings.TrimSpace(strings.TrimPrefix(cell, "==")), "!= $1"), plainTest
			}
			if !plain.MatchString(cell) {
				return nil, nil, fmt.Errorf("rule %d has %.60q, which is no plain value, comparison or range", number+1, cell)
			}
			booleans[column] = booleans[column] || strings.HasSuffix(cell, "true") || strings.HasSuffix(cell, "false")
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows, booleans, nil
}
