package console

import (
	"html/template"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

// drawing is SVG from package diagram, which escapes all text in it. It goes
// into the page itself, so that the stylesheet can colour it.
type drawing = template.HTML

// diagramReader words diagrams for the visitor.
func (v *visit) diagramReader() diagram.Reader {
	workflow := func(id string) string {
		version, _ := v.session.Definition(v.ctx, id, api.LatestOrPublished) // A draft may call one that is not there.
		return version.Name
	}
	return diagram.Reader{Language: v.language, User: v.name, Department: v.departmentName, Workflow: workflow}
}

func (v *visit) drawMarked(m *model.Model, marks diagram.Marks) drawing {
	return drawing(v.diagramReader().SVG(m, marks))
}

// drawRequest marks the way that a request had come by a moment.
func (v *visit) drawRequest(id string, moment api.Moment) (drawing, error) {
	svg, err := v.session.DrawInstance(v.ctx, id, moment, v.diagramReader().Instance)
	return drawing(svg), err
}

func (v *visit) draw(m *model.Model, problems []model.Problem) drawing {
	return v.drawMarked(m, marksOfProblems(v.retellProblems(m, problems)))
}

// marksOfProblems also mark the way to the first deadlock.
func marksOfProblems(problems []model.Problem) diagram.Marks {
	marks := diagram.Marks{Problems: problems}
	for _, problem := range problems {
		if len(marks.Trace) == 0 {
			marks.Trace = problem.Trace
		}
	}
	return marks
}
