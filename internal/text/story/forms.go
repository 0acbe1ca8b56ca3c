package story

import (
	"github.com/flowledger/flowledger/events"
)

func (t *teller) forms(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.InputsChanged:
		if len(f.Changes) == 0 {
			return t.say("%s changed values that are hidden from you.", t.actor()).minor()
		}
		return t.say("%s changed %s.", t.actor(), t.changes(f.Changes))
	case *events.FieldsRecomputed:
		return t.say("The fields were worked out again%s%s.", t.given(f.Variables),
			t.optional(", leaving out %s", t.labels(f.Removed))).minor()
	case *events.FieldFilesAdded:
		if len(f.Files) == 0 {
			return t.say("Files that are hidden from you were attached.").minor()
		}
		var names []string
		for _, file := range f.Files {
			names = append(names, t.quote(file.Name))
		}
		return t.say("%s attached %s.", t.actor(), t.and(names))
	case *events.CommentAdded:
		var names []string
		for _, file := range f.Files {
			names = append(names, t.quote(file.Name))
		}
		return t.say("%s commented on %s%s.", t.actor(), t.request(), t.optional(", attaching %s", t.and(names))).
			with(f.Text).deed()
	case *events.NamingChanged:
		if f.ByTitle {
			return t.say("Its name follows its inputs.").minor()
		}
		return t.say("Its name no longer follows its inputs.").minor()
	case *events.VariablesConcealed:
		return t.say("Restricted values from another request or version stay restricted here.").minor()
	}
	return Line{}
}

func (t *teller) changes(changes []events.Change) string {
	value := func(name string, value any) string {
		if value == nil {
			return t.words("nothing")
		}
		return t.value(name, value)
	}
	var parts []string
	for _, change := range changes {
		parts = append(parts, t.words("%s from %s to %s", t.label(change.Field),
			value(change.Field, change.From), value(change.Field, change.To)))
	}
	return t.and(parts)
}
