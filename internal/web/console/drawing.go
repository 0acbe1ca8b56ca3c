package console

import (
	"html/template"

	"github.com/flowledger/flowledger/internal/formats/diagram"
	"github.com/flowledger/flowledger/model"
)

// drawing is SVG from package diagram, which escapes all text in it. It goes
// into the page itself, so that the stylesheet can colour it.
type drawing = template.HTML

// draw marks a model's problems, and the way to its first deadlock.
func draw(m *model.Model, problems []model.Problem) drawing {
	marks := diagram.Marks{Problems: problems}
	for _, problem := range problems {
		if len(marks.Trace) == 0 {
			marks.Trace = problem.Trace
		}
	}
	return drawing(diagram.SVG(m, marks))
}
