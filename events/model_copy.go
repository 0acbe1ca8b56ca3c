package events

import "github.com/flowledger/flowledger/model"

// usesCopies reports whether a model has a node that only sends copies.
func usesCopies(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.Type == model.Copy {
			return true
		}
	}
	return false
}
