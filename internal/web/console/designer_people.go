package console

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

var whoKinds = []struct {
	kind design.WhoKind
	name phrase
}{
	{design.Manager, phrase("The starter's manager")},
	{design.Managers, phrase("Managers, up to a level")},
	{design.Head, phrase("The head of the starter's department")},
	{design.Named, phrase("Named people")},
	{design.Groups, phrase("A group")},
	{design.Departments, phrase("A department")},
	{design.FromForm, phrase("A person from the form")},
	{design.Chosen, phrase("Chosen by the starter, or at an earlier step")},
	{design.FromTable, phrase("From a decision table")},
	{design.Starter, phrase("The starter")},
	{design.ByFormula, phrase("People by a formula")},
	{design.GroupByFormula, phrase("Groups by a formula")},
	{design.Participant, phrase("A participant of the package")},
}

// askPeople is for a rule. It offers some kinds, or without any all.
func (p *panel) askPeople(name string, rules *model.Rules, kinds ...design.WhoKind) {
	standing := design.ReadPeople(*rules)
	shown := rows(p, name, standing, design.Who{Kind: design.Named}, p.t("Add people"), func(row string, who *design.Who) {
		var options []option
		for _, offered := range whoKinds {
			isRare := offered.kind == design.GroupByFormula || offered.kind == design.Participant && p.m.Package == "" ||
				offered.kind == design.Chosen && name != "candidate"
			if offered.kind == who.Kind || !isRare && (len(kinds) == 0 || slices.Contains(kinds, offered.kind)) {
				options = append(options, option{string(offered.kind), p.t(offered.name)})
			}
		}
		was := who.Kind
		p.askChoice(row+".kind", "Who", (*string)(&who.Kind), options)
		if who.Kind != was {
			*who = design.Who{Kind: who.Kind, Formula: who.Formula, When: who.When}
		}
		p.askWho(row+"."+string(who.Kind), who)
		p.fold(row+".only", "Only if", who.When != "", func() { p.askCondition(row+".when", &who.When, "") })
	})
	if !reflect.DeepEqual(shown, standing) {
		*rules = nil
		for _, who := range shown {
			*rules = append(*rules, who.Rule())
		}
	}
}

func (p *panel) askWho(name string, who *design.Who) {
	switch who.Kind {
	case design.Named:
		texts, _ := p.bind(name, who.IDs...)
		who.IDs = texts
		p.put("people", name, p.t("People"))
	case design.Groups:
		p.askGroups(name, &who.IDs)
	case design.Departments:
		p.askDepartments(name, &who.IDs)
	case design.Managers:
		p.askNumber(name, "How many levels", &who.Levels).Hint = p.t("Leave it empty for all, up to the top.")
	case design.FromForm:
		people := slices.DeleteFunc(design.Variables(p.m),
			func(field model.Field) bool { return field.Type != model.TypeUser })
		asked := p.askChoice(name, "Field", &who.Name, optionsOfFields(people))
		if len(people) == 0 {
			asked.Hint = p.t("The form has no field for a person yet. Add one under Form.")
		}
	case design.Chosen:
		p.askChooser(name, who)
	case design.FromTable:
		p.askLookup(name, &who.Lookup)
	case design.Participant:
		p.askText(name, "Name", &who.Name)
	case design.ByFormula, design.GroupByFormula:
		p.askFormula(name, "Formula", &who.Formula)
	}
}

func (p *panel) askGroups(name string, ids *[]string) {
	// An editor who is no designer may not list them, and types.
	all, err := readAll(
		func(paging api.Paging) (api.Page[api.Group], error) { return p.session.GroupsToAsk(p.ctx, paging) },
	)
	if _, changed := p.bind(name, strings.Join(*ids, ", ")); changed {
		*ids = p.list(name, *ids...)
	}
	asked, empty := p.put("words", name, p.t("Groups")), slices.Clone(*ids)
	for _, group := range all.Items {
		asked.Words = append(asked.Words, option{group.ID, p.t("Members: %d", group.Members)})
		empty = slices.DeleteFunc(empty, func(id string) bool { return id == group.ID && group.Members > 0 })
	}
	if err == nil && len(empty) > 0 {
		asked.Hint = p.t("Nobody is in %s yet. An admin adds people to groups under Users.", strings.Join(empty, p.t(", ")))
	}
}

func (p *panel) askDepartments(name string, ids *[]string) {
	if len(*ids) > 1 {
		p.askTicks(name+".several", "Departments", ids, p.reader.allDepartments())
		return
	}
	id := strings.Join(*ids, "")
	p.askChoice(name, "Department", &id, p.reader.allDepartments()).Hint = p.t("Those below it count too.")
	if id != "" {
		*ids = []string{id}
	}
}

func (p *panel) askChooser(name string, who *design.Who) {
	var choosers []option
	for _, node := range p.m.Nodes {
		if node.Type == model.Start {
			choosers, who.Name = append(choosers, option{node.ID, p.t("The starter")}), cmp.Or(who.Name, node.ID)
		}
	}
	p.askChoice(name, "Who chooses", &who.Name, append(choosers, p.otherTasks()...))
	p.fold(name+".among", "Only among", len(who.From) > 0, func() {
		p.askPeople(name+".from", &who.From, design.Named, design.Groups, design.Departments)
	})
}

func (p *panel) otherTasks() (tasks []option) {
	for node := range p.m.AllNodes() {
		if node.Type == model.Task && node.ID != p.picked.ID {
			tasks = append(tasks, option{node.ID, p.names.Step(node.ID)})
		}
	}
	return tasks
}

func (p *panel) askLookup(name string, lookup *design.Lookup) {
	// An editor who is no designer may not read them, and sees only which one it is.
	all, _ := readAll(func(paging api.Paging) (api.Page[api.DecisionTable], error) {
		return p.session.DecisionTables(p.ctx, paging)
	})
	var tables, results []option
	for _, table := range all.Items {
		tables = append(tables, option{table.ID, table.ID})
	}
	was := lookup.Table
	asked := p.askChoice(name, "Decision table", &lookup.Table, tables)
	chosen := slices.IndexFunc(all.Items, func(table api.DecisionTable) bool { return table.ID == lookup.Table })
	if len(tables) == 0 {
		asked.Hint = p.t("There is none yet. A designer uploads one under Decision tables.")
	}
	if chosen < 0 {
		return
	}
	name += "." + lookup.Table
	given, fields := map[string]string{}, design.Variables(p.m)
	for _, column := range all.Items[chosen].Columns {
		if result, isResult := decisiontable.ResultName(column); isResult {
			results = append(results, option{result, result})
			continue
		}
		key, field := fieldFor(column, lookup.Given, fields, lookup.Table != was)
		options := append([]option{p.offer("", "Nothing"), p.offer("starter", "The starter")}, optionsOfFields(fields)...)
		p.askChoice(name+".given."+column, "Field", &field, options).Label = p.t("For its column “%s”", column)
		if field != "" {
			given[key] = field
		}
	}
	if lookup.Table != was {
		lookup.Result = results[0].Value // A table has at least one.
	}
	lookup.Given = given
	p.askChoice(name+".result", "The column that names the people", &lookup.Result, results)
}

// fieldFor finds what a table's column is given, and under which spelling. For a new table it guesses by the names.
func fieldFor(column string, given map[string]string, fields []model.Field, isNew bool) (key, field string) {
	isIt := func(name string) bool { return decisiontable.SameName(name, column) }
	for key, field := range given {
		if isIt(key) && !isNew {
			return key, field
		}
	}
	for _, field := range fields {
		if isNew && (isIt(field.Name) || isIt(field.Label)) {
			return column, field.Name
		}
	}
	return column, ""
}
