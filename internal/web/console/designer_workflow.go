package console

import (
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

func (p *panel) drawWorkflow() {
	m := p.m
	p.put("title", "", p.t("The workflow"))
	p.note(p.t("Press a step to set it up, or a plus to add one."))
	p.askText("name", "Name", &m.Name)
	p.askText("description", "setting|Description", &m.Description).Kind = "comment"
	p.fold("who", "Who may start it", len(m.Starters) > 0, func() {
		if len(m.Starters) == 0 {
			p.note(p.t("Everyone, unless you add people here."))
		}
		p.askPeople("starters", &m.Starters, design.Named, design.Groups, design.Departments)
	})
	p.fold("more", "More settings", false, func() {
		p.askFormula("title", "Title of a request", &m.Title).Hint = p.t(
			"A field, or a formula. Without one, the starter types it.",
		)
		until := []option{p.offer("", "it has ended")}
		for _, node := range m.Nodes {
			if node.Type != model.Start && node.Type != model.End && node.Type != model.Gateway {
				until = append(until, option{node.ID, p.t("it reaches “%s”", p.names.Step(node.ID))})
			}
		}
		p.askChoice("withdrawUntil", "Can be withdrawn until", &m.WithdrawUntil, until)
		p.askYesNo("usable", "Other workflows may use it as a step", &m.Options.UsableAsActivity)
		if p.saved.DefinitionID == "" {
			p.askText("id", "Id", &m.ID).Hint = p.t("How programs name it. It cannot be changed later.")
		}
	})
}

func (p *panel) drawForm() {
	p.put("title", "", p.t("setting|Form"))
	p.listFields(design.Form{})
	p.fold("checks", "setting|Checks", len(p.m.Checks) > 0, func() {
		checks := rows(p, "check", p.m.Checks, model.Check{}, p.t("Add a check"), func(row string, check *model.Check) {
			p.askFormula(row+".rule", "What must hold", &check.Rule)
			p.askText(row+".message", "What people are told if it does not", &check.Message)
		})
		p.m.Checks = checks
	})
}
