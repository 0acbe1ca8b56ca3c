package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/model"
)

// retell gives one of the engine's messages in the visitor's language, with names for ids.
func (v *visit) retell(message string) string {
	return retell.Reader{Language: v.language, Name: v.nameInMessage}.Message(message)
}

// retellProblems also calls the steps and lines of a model, which may be nil, by their names.
func (v *visit) retellProblems(m *model.Model, problems []model.Problem) []model.Problem {
	if len(problems) == 0 {
		return nil
	}
	names := v.diagramReader().Names(cmp.Or(m, &model.Model{}))
	reader := retell.Reader{Language: v.language, Name: func(kind retell.Kind, id string) string {
		switch kind {
		case retell.Step:
			return names.Step(id)
		case retell.Line:
			return names.Line(id)
		}
		return v.nameInMessage(kind, id)
	}}
	retold := slices.Clone(problems)
	for i, problem := range problems {
		retold[i].Message = reader.Message(problem.Message)
		var way []string
		for _, id := range problem.Trace {
			way = append(way, names.Step(id))
		}
		if len(way) > 0 {
			said := strings.TrimRight(retold[i].Message, ".。")
			retold[i].Message = v.t("%s. The way there: %s", said, strings.Join(way, " → "))
		}
	}
	return retold
}

// problemsOfDraft is retellProblems, with a warning for each branch that has not been given its condition.
func (v *visit) problemsOfDraft(m *model.Model, problems []model.Problem) []model.Problem {
	problems = v.retellProblems(m, problems)
	names := v.diagramReader().Names(m)
	for _, id := range design.Unfinished(m) {
		problems = append(problems, model.Problem{
			Severity: model.SeverityWarning, LineID: id,
			Message: v.t("The branch “%s” has no condition yet, so it is never taken.", names.Line(id)),
		})
	}
	return problems
}

// nameInMessage keeps an id whose name the visitor may not read.
func (v *visit) nameInMessage(kind retell.Kind, text string) string {
	if kind == retell.Duration {
		if words := v.inYearsOrMonths(text); words != "" {
			return words
		}
		if length, err := schedule.ParseDuration(model.Duration(text)); err == nil {
			return v.exactly(length)
		}
	}
	if v.session == nil {
		return text
	}
	switch kind {
	case retell.Person:
		return v.name(text)
	case retell.Workflow:
		version, _ := v.session.Definition(v.ctx, text, api.LatestOrPublished)
		return cmp.Or(version.Name, text)
	case retell.Department:
		department, _ := v.session.Department(v.ctx, text)
		return cmp.Or(department.Name, text)
	}
	return text
}
