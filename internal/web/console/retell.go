package console

import (
	"cmp"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/model"
)

// retell gives one of the engine's messages in the visitor's language, with names for ids.
func (v *visit) retell(message string) string {
	return retell.Reader{Language: v.language, Name: v.nameInMessage}.Message(message)
}

// nameInMessage keeps an id whose name the visitor may not read.
func (v *visit) nameInMessage(kind retell.Kind, text string) string {
	if kind == retell.Duration {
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
