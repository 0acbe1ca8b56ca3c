package console

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/sheet"
	"github.com/flowledger/flowledger/model"
)

type decisionsPage struct {
	frame
	api.Page[api.DecisionTable]
}

func (v *visit) showDecisionTables() error {
	tables, err := v.session.DecisionTables(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(
		decisionsPage{frame{template: "decisions", Title: v.t("Decision tables"), Section: "/decisions"}, tables},
	)
}

type decisionPage struct {
	frame
	// Table has no ID if it is a new one.
	Table   api.DecisionTable
	Columns []decisionCell
	Rules   []decisionRule
	// Given are the controls of the try-it box, and Tried is its answer, once it has been used.
	Given   []control
	Tried   *api.Decision
	Results []datum
	// Call is how a model asks the table.
	Call string
	// Faults are those of a file that was refused.
	Faults []api.FieldError
}

// Example is a file to follow.
func (decisionPage) Example() [][]string {
	return [][]string{
		{"costCentre", "amount", "=approver"}, {"CC1, CC2", "<= 5000", "mia"}, {"CC1", "(5000..50000]", "finn"},
		{"-", "-", "ada"},
	}
}

type decisionRule struct {
	Number  int
	Matches bool
	Cells   []decisionCell
}

type decisionCell struct {
	Text     string
	IsResult bool
}

const (
	// givenPrefix begins the names of the try-it box's controls.
	givenPrefix = "given."
	// mostRulesShown keeps a page light. The rule that matches is shown in any case.
	mostRulesShown = 500
)

func (v *visit) showDecisionTable() error { return v.showDecisionTableWith(nil) }

func (v *visit) showDecisionTableWith(faults []api.FieldError) (err error) {
	p := decisionPage{
		frame:  frame{template: "decision", Title: v.t("New decision table"), Section: "/decisions"},
		Faults: faults,
	}
	if v.id() == "" {
		return v.show(p)
	}
	p.Table, err = v.session.DecisionTable(v.ctx, v.id())
	if err != nil {
		return err
	}
	p.Title = p.Table.ID
	if stale := v.status == api.Stale.Status(); stale || !v.posted() {
		v.form.Set("etag", decisiontable.ETag(p.Table))
	}
	p.layOutColumns()
	if v.form.Has("try") {
		if err := v.tryDecisionTable(&p); err != nil {
			return err
		}
	}
	for i, cells := range p.Table.Rows {
		rule := decisionRule{Number: i + 1, Matches: p.Tried != nil && p.Tried.Rule == i+1}
		if i >= mostRulesShown && !rule.Matches {
			continue
		}
		for column, text := range cells {
			rule.Cells = append(rule.Cells, decisionCell{text, p.Columns[column].IsResult})
		}
		p.Rules = append(p.Rules, rule)
	}
	return v.show(p)
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (p *decisionPage) layOutColumns() {
	var pairs []string
	for _, header := range p.Table.Columns {
		name, isResult := decisiontable.ResultName(header)
		p.Columns = append(p.Columns, decisionCell{name, isResult})
		if isResult {
			continue
		}
		p.Given = append(p.Given, newControl("text", givenPrefix+name, name))
		if plainName.MatchString(name) {
			pairs = append(pairs, name+": "+name)
		} else {
			pairs = append(pairs, fmt.Sprintf("%q: $env[%[1]q]", name))
		}
	}
	p.Call = fmt.Sprintf("decide(%q, {%s})", p.Table.ID, strings.Join(pairs, ", "))
}

func (v *visit) tryDecisionTable(p *decisionPage) error {
	given := model.Variables{}
	for _, box := range p.Given {
		given[box.Label] = decisiontable.ValueOf(v.text(box.Name))
	}
	decision, err := v.session.TryDecisionTable(v.ctx, p.Table.ID, given)
	if err != nil {
		return err
	}
	p.Tried = &decision
	for _, column := range p.Columns {
		if column.IsResult {
			result := values.Text(decision.Results[column.Text])
			p.Results = append(p.Results, datum{Label: column.Text, Text: cmp.Or(result, "–")})
		}
	}
	return nil
}

func (v *visit) saveDecisionTable() error {
	id, etag := v.id(), cmp.Or(v.form.Get("etag"), "none") // A form without one must not pass for unconditional.
	if id == "" {
		etag = decisiontable.ETag(api.DecisionTable{})
		id = v.newID(func(id string) error {
			_, err := v.session.DecisionTable(v.ctx, id)
			return err
		})
	}
	file, err := v.chosenFile()
	if err != nil {
		return err
	}
	if len(file) == 0 {
		v.faults["file"] = v.t("Choose a CSV or XLSX file that is not empty.")
	}
	err = v.checkFaults()
	if err == nil {
		_, err = v.session.ReplaceDecisionTable(v.ctx, id, file, etag)
	}
	if err == nil {
		return v.redirect(path("decisions", id), phrase("Saved."))
	}
	refusal := v.refuse(err)
	if refusal.Code == api.Stale {
		v.alert.Detail = v.t("Nothing was saved. Their table is shown below; uploading your file again replaces it.")
	}
	if len(refusal.Errors) > 0 {
		v.alert = &alert{Headline: v.t("Nothing was changed. Mend these rows, and upload the file again.")}
	}
	return v.showDecisionTableWith(refusal.Errors)
}

func (v *visit) downloadDecisionTable() error {
	table, err := v.session.DecisionTable(v.ctx, v.id())
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := sheet.WriteText(&file, slices.Insert(table.Rows, 0, table.Columns)); err != nil {
		return err
	}
	v.writer.Header().Set("Content-Type", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
	v.writer.Header().Set("Content-Disposition",
		mime.FormatMediaType("attachment", map[string]string{"filename": table.ID + ".xlsx"}))
	_, _ = file.WriteTo(v.writer) // A visitor who has gone needs no answer.
	return nil
}

func (v *visit) deleteDecisionTable() error {
	if err := v.session.DeleteDecisionTable(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/decisions", phrase("Deleted."))
}
