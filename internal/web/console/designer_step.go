package console

import (
	"cmp"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

func (p *panel) drawGap(line *model.Line) {
	p.title(p.t("Add a step"), pick{})
	p.note(p.t("Between “%s” and “%s”", p.names.Step(line.From), p.names.Step(line.To)))
	p.within(p.put("list", "", ""), func() {
		for _, offered := range stepKinds {
			button := p.button("entry", p.t(offered.name), path("insert", offered.id))
			button.Hint, button.Icon = p.t(offered.hint), offered.icon
		}
	})
	p.button("button", p.t("Change this line…"), pickLine(p.picked.ID).Edit())
}

func (p *panel) drawStep(node *model.Node) {
	title := p.put("title", "", "")
	p.askText("name", "Name", &node.Name)
	title.Label, title.Edit = cmp.Or(node.Name, p.names.Step(node.ID)), pick{}.Edit()
	switch node.Type {
	case model.Task:
		p.drawTask(node)
	case model.Copy:
		p.section("Who gets a copy", func() { p.askPeople("cc", &node.CC) })
	case model.Start:
		p.button("button", p.t("Design the form…"), path("tab", formTab))
	case model.Gateway:
	default:
		p.drawWork(node)
	}
	_, out := design.Around(p.m, node.ID)
	if node.Type == model.Gateway && len(out) > 1 {
		p.section("Branches", func() { p.listLines(out) })
		p.button("button", p.t("Add a branch"), "/branch").Icon = "plus"
	}
	p.fold("ways", "Lines and loops", false, func() { p.askWays(node) })
	if node.Type == model.Gateway && len(out) > 1 {
		p.button("danger", p.t("Remove it, with its branches"), "/remove")
	} else if node.Type != model.Start {
		p.button("danger", p.t("Remove this step"), "/remove")
	}
}

// drawWork is for the steps that ask nobody.
func (p *panel) drawWork(node *model.Node) {
	variables := optionsOfFields(design.Variables(p.m))
	switch node.Type {
	case model.Timer:
		p.askWait(node)
	case model.Call:
		p.askCall(node, variables)
	case model.HTTP:
		p.askRequest(node, variables)
	case model.Service:
		p.askText("job", "Type of job", &node.Job).Hint = p.t("The name by which a worker asks for such jobs.")
		p.askFormulas("inputs", "What it is given", &node.Inputs, nil)
		p.askNumber("attempts", "Attempts", &node.Attempts).Hint = p.t("Leave it empty for 3.")
	case model.Set:
		p.askFormulas("values", "What it sets", &node.Values, variables)
	case model.Condition:
		p.askText("when", "What it waits for", (*string)(&node.When))
	case model.Message, model.Send:
		p.askText("message", "Name of the message", &node.Message)
	case model.End:
		p.askChoice("outcome", "The request then counts as", (*string)(&node.Outcome),
			[]option{p.offer("", "Completed"), p.offer("reject", "Rejected")})
		p.askYesNo("terminate", "Stop its other branches too", &node.Terminate)
	default:
		p.note(p.t("Its other settings are under Source."))
	}
}

func (p *panel) askWait(timer *model.Node) {
	if timer.Every != "" || timer.Cron != "" {
		p.note(p.t("Its other settings are under Source."))
		return
	}
	isUntil := timer.At != ""
	p.askYesNo("until", "Wait until a date", &isUntil)
	if isUntil {
		timer.After = ""
		p.askFormula("at", "Until", &timer.At).Hint = p.t("A date from the form, or a formula.")
	} else {
		timer.At = ""
		p.askDuration("after", "How long", &timer.After)
		p.askCalendar("calendar", &timer.Calendar)
	}
}

func (p *panel) askCall(call *model.Node, variables []option) {
	// Without the list, the model's own is still shown.
	all, _ := readAll(
		func(paging api.Paging) (api.Page[api.Activity], error) { return p.session.Activities(p.ctx, paging) },
	)
	var callees []option
	for _, callee := range all.Items {
		callees = append(callees, option{callee.DefinitionID, cmp.Or(callee.Name, callee.DefinitionID)})
	}
	was := call.DefinitionID
	p.askChoice("callee", "Workflow", &call.DefinitionID, callees).Hint = p.t(
		"Offered are the published ones that others may use.")
	if call.DefinitionID != was {
		call.Version = model.Pin{}
	}
	var inputs []option
	for _, callee := range all.Items {
		if callee.DefinitionID == call.DefinitionID {
			inputs = optionsOfFields(callee.Inputs)
		}
	}
	p.askYesNo("inherit", "Give it all values of this request", &call.InheritVariables)
	p.askFormulas("inputs", "What it is given", &call.Inputs, inputs)
	p.askFormulas("outputs", "What is kept of its result", &call.Outputs, variables)
}

func (p *panel) askRequest(request *model.Node, variables []option) {
	// Only admins may list them. Others type.
	all, _ := readAll(
		func(paging api.Paging) (api.Page[api.Connection], error) { return p.session.Connections(p.ctx, paging) },
	)
	var connections, methods []option
	for _, connection := range all.Items {
		connections = append(connections, option{connection.ID, connection.URL})
	}
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		methods = append(methods, option{method, method})
	}
	p.askWord("connection", "Connection", &request.Connection, connections).Hint = p.t(
		"An admin makes it under Connections.",
	)
	p.askChoice("method", "Method", &request.Method,
		append([]option{p.offer("", "POST with a body, else GET")}, methods...))
	p.askText("path", "Path", &request.Path).Hint = p.t("A name in braces stands for one of the values in the path.")
	p.askFormula("body", "Body", &request.Body)
	p.askFormulas("inputs", "Values in the path", &request.Inputs, nil)
	p.askFormulas("query", "Values in the query", &request.Query, nil)
	p.askFormulas("outputs", "What is kept of its result", &request.Outputs, variables)
}

func (p *panel) listLines(lines []*model.Line) {
	p.within(p.put("list", "", ""), func() {
		for _, line := range lines {
			entry := p.button("entry", p.t("To “%s”", p.names.Step(line.To)), pickLine(graph.LineID(line)).Edit())
			entry.Hint = p.names.Label(graph.LineID(line))
		}
	})
}

// askWays is for what a plus cannot build, such as a loop.
func (p *panel) askWays(node *model.Node) {
	_, out := design.Around(p.m, node.ID)
	if node.Type != model.Gateway || len(out) < 2 {
		p.listLines(out)
	}
	if node.Type != model.End {
		var to, on string
		p.askChoice("connect.to", "Draw a line to", &to, p.targetsFrom(node.ID))
		p.askChoice("connect.on", "It is taken", &on, p.outcomes())
		if to != "" {
			p.button("button", p.t("Draw the line"), "/connect")
		}
	}
	p.askKind("split", "With several lines out, take", (*string)(&node.Split), string(model.Xor), []option{
		p.offer("xor", "the first whose condition holds"), p.offer("or", "each whose condition holds"),
		p.offer("and", "all of them"),
	})
	p.askKind("join", "With several lines in, go on", (*string)(&node.Join), string(model.Xor), []option{
		p.offer("xor", "for each that arrives"), p.offer("or", "once all that were taken have arrived"),
		p.offer("and", "once all have arrived"),
	})
}

func (p *panel) targetsFrom(id string) (targets []option) {
	steps, _ := design.Around(p.m, id)
	for _, step := range steps {
		if step.Type != model.Start && step.AttachedTo == "" && !step.Listens {
			targets = append(targets, option{step.ID, p.names.Step(step.ID)})
		}
	}
	return targets
}

func (p *panel) outcomes() []option {
	return []option{
		p.offer("", "when the step is done"), p.offer("reject", "on a rejection"), p.offer("timeout", "when time runs out"),
	}
}

func (p *panel) drawLine(line *model.Line) {
	p.title(p.t("From “%s” to “%s”", p.names.Step(line.From), p.names.Step(line.To)), pickStep(line.From))
	from := design.Step(p.m, line.From)
	_, out := design.Around(p.m, line.From)
	var siblings []*model.Line
	for _, other := range out {
		if other.On == line.On {
			siblings = append(siblings, other)
		}
	}
	switch {
	case from == nil, from.Split == model.And, from.Split == model.Race:
	case line.Default:
		p.note(p.t("This branch is taken when no other is."))
	case len(siblings) > 1:
		p.section("setting|Condition", func() { p.askCondition("condition", &line.Condition, design.Unset) })
	case line.Condition != "":
		p.section("setting|Condition", func() { p.askCondition("condition", &line.Condition, "") })
	}
	p.askText("name", "Caption", &line.Name).Hint = p.t("Without one, the diagram shows its condition.")
	p.fold("course", "Lines and loops", false, func() {
		to := line.To
		p.askChoice("to", "It leads to", &to, p.targetsFrom(line.From))
		if to != line.To {
			p.reshape = func(m *model.Model) (*model.Model, pick, error) {
				changed, id, err := design.Redirect(m, p.picked.ID, to)
				return changed, pickLine(id), err
			}
		}
		p.askChoice("on", "It is taken", (*string)(&line.On), p.outcomes())
	})
	if len(siblings) > 1 && siblings[0] != line && !line.Default {
		p.button("button", p.t("Try this branch earlier"), "/earlier")
	}
	if len(out) > 1 {
		p.button("danger", p.t("Remove it, with its steps"), "/remove")
	}
}
