package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// undoingFilter stands among the statuses of a filter bar, for the instances that have work left to undo.
const undoingFilter = "undoing"

// undoing is what an instance has left to take back.
type undoing struct {
	// Steps are names, the next first.
	Steps []string
	// Stopped means that the first has an incident.
	Stopped bool
}

func undoingOf(instance api.Instance, m *model.Model) undoing {
	left := undoing{Stopped: slices.ContainsFunc(instance.Incidents, isOfUndo)}
	for _, node := range instance.Undoing {
		left.Steps = append(left.Steps, nodeName(m, node))
	}
	return left
}

func isOfUndo(incident api.Incident) bool { return incident.Undo }

// Undoing is for a request's page.
func (r request) Undoing() undoing { return undoingOf(r.Instance, r.model) }
