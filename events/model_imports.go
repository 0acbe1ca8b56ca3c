package events

import (
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/model"
)

var importedCall = regexp.MustCompile(`\b(?:variable|scriptEqual|includes)\s*\(`)

// usesImportedWays reports whether a model has any of the keys and functions by which it behaves as in another engine.
func usesImportedWays(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.Type == model.Condition || n.When != "" || n.NoReject || n.Cycle != "" || n.MessageFrom != "" || n.ToSelf ||
			n.Type == model.Send && n.InheritVariables || n.Each != nil && n.Each.Reread || n.Form != nil && n.Form.Key != "" {
			return true
		}
	}
	return m.FormKey != "" || m.Options.UncheckedCalls || calls(m, importedCall) ||
		slices.ContainsFunc(m.Triggers, func(t model.Trigger) bool { return t.Until != "" })
}

func hasEndingTrigger(fact Fact) bool {
	started, isStart := fact.(*InstanceStarted)
	return isStart && started.Origin != nil && started.Trigger != nil && started.Trigger.Until != ""
}
