package events

import "github.com/flowledger/flowledger/model"

// usesReminders reports whether a task of a model reminds its people.
func usesReminders(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.Remind != nil {
			return true
		}
	}
	return false
}
