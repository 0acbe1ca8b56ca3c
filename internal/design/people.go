package design

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

// Who is one source of people, as an office would name it. Which of its fields count depends on its Kind.
type Who struct {
	Kind WhoKind
	// IDs are of people, groups or departments.
	IDs []string
	// Levels is how many managers, or zero for all.
	Levels int
	// Name is that of a field, of a package's participant, or of the step at which people are chosen.
	Name string
	// From bounds that choice.
	From    model.Rules
	Lookup  Lookup
	Formula model.Expression
	When    model.Expression
}

// Lookup reads one result of a decision table.
type Lookup struct {
	Table, Result string
	// Given names, for each of the table's conditions, the field that it is tried on.
	Given map[string]string
}

// WhoKind is a way of finding people.
type WhoKind string

// The ways.
const (
	Named          WhoKind = "named"
	Groups         WhoKind = "groups"
	Departments    WhoKind = "departments"
	Starter        WhoKind = "starter"
	Manager        WhoKind = "manager"
	Managers       WhoKind = "managers"
	Head           WhoKind = "head"
	FromForm       WhoKind = "form"
	Chosen         WhoKind = "chosen"
	FromTable      WhoKind = "table"
	Participant    WhoKind = "participant"
	ByFormula      WhoKind = "formula"
	GroupByFormula WhoKind = "groupFormula"
)

// ReadPeople takes rules apart. One that has several sources gives one for each.
func ReadPeople(rules model.Rules) (all []Who) {
	for _, rule := range rules {
		before := len(all)
		add := func(has bool, who Who) {
			if has {
				who.When = rule.When
				all = append(all, who)
			}
		}
		add(len(rule.UserIDs) > 0, Who{Kind: Named, IDs: rule.UserIDs})
		add(len(rule.GroupIDs) > 0, Who{Kind: Groups, IDs: rule.GroupIDs})
		add(len(rule.DepartmentIDs) > 0, Who{Kind: Departments, IDs: rule.DepartmentIDs})
		add(rule.Expression != "", readFormula(rule.Expression))
		add(rule.GroupExpression != "", Who{Kind: GroupByFormula, Formula: rule.GroupExpression})
		add(rule.Participant != "", Who{Kind: Participant, Name: rule.Participant})
		add(rule.ChosenAt != "", Who{Kind: Chosen, Name: rule.ChosenAt, From: rule.From})
		add(len(all) == before, Who{Kind: Named})
	}
	return all
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	managersFormula = regexp.MustCompile(`^managers\(starter(?:, ?(\d{1,3}))?\)$`)
	headFormula     = regexp.MustCompile(`^head\(user\(starter\)\??\.department\)$`)
	givenField      = regexp.MustCompile(`(\w+|` + quoted + `): ([\pL_][\pL\d_]*)`)
	tableFormula    = regexp.MustCompile(`^decide\((` + quoted + `), \{(.*)\}\)(?:\??\.(\w+)|\?\.\[(` + quoted + `)\])$`)
)

// readFormula keeps the Formula whatever the kind, so that a change to ByFormula begins with it.
func readFormula(formula model.Expression) Who {
	who, text := Who{Kind: ByFormula, Formula: formula}, strings.TrimSpace(string(formula))
	levels, table := managersFormula.FindStringSubmatch(text), tableFormula.FindStringSubmatch(text)
	switch {
	case text == "starter":
		who.Kind = Starter
	case text == "manager(starter)":
		who.Kind = Manager
	case levels != nil:
		who.Kind = Managers
		who.Levels, _ = strconv.Atoi(levels[1]) // None stands for all.
	case headFormula.MatchString(text):
		who.Kind = Head
	case table != nil && unquote(table[1]) != "" && strings.Trim(givenField.ReplaceAllString(table[2], ""), ", ") == "":
		who.Kind = FromTable
		who.Lookup = Lookup{Table: unquote(table[1]), Result: table[3] + unquote(table[4]), Given: map[string]string{}}
		for _, given := range givenField.FindAllStringSubmatch(table[2], -1) {
			who.Lookup.Given[unquote(given[1])] = given[2]
		}
	case expression.Reference(text) == formula:
		who.Kind, who.Name = FromForm, text
	}
	return who
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}

// Rule undoes [ReadPeople]. One that has not been given its people yet names nobody.
func (w Who) Rule() model.Rule {
	rule := model.Rule{When: w.When}
	switch w.Kind {
	case Named:
		rule.UserIDs = w.IDs
	case Groups:
		rule.GroupIDs = w.IDs
	case Departments:
		rule.DepartmentIDs = w.IDs
	case Chosen:
		rule.ChosenAt, rule.From = w.Name, w.From
	case Participant:
		rule.Participant = w.Name
	case GroupByFormula:
		rule.GroupExpression = w.Formula
	default:
		rule.Expression = w.formula()
	}
	return rule
}

func (w Who) formula() model.Expression {
	switch {
	case w.Kind == Starter:
		return "starter"
	case w.Kind == Manager:
		return "manager(starter)"
	case w.Kind == Managers && w.Levels == 0:
		return "managers(starter)"
	case w.Kind == Managers:
		return model.Expression(fmt.Sprintf("managers(starter, %d)", w.Levels))
	case w.Kind == Head:
		return "head(user(starter)?.department)"
	case w.Kind == FromForm && w.Name != "":
		return expression.Reference(w.Name)
	case w.Kind == FromTable && w.Lookup.Table != "":
		return w.Lookup.formula()
	case w.Kind == ByFormula:
		return w.Formula
	}
	return ""
}

// formula gives nobody where no rule of the table matches.
func (l Lookup) formula() model.Expression {
	var given []string
	for _, column := range slices.Sorted(maps.Keys(l.Given)) {
		given = append(given, fmt.Sprintf("%q: %s", column, expression.Reference(l.Given[column])))
	}
	return model.Expression(fmt.Sprintf("decide(%q, {%s})?.[%q]", l.Table, strings.Join(given, ", "), l.Result))
}
