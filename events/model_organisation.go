package events

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/model"
)

var organisationCall = regexp.MustCompile(`\b(?:user|managers|heads?|approvers|decide|workdays)\s*\(`)

// usesOrganisation reports whether a model names departments or calendars, has keys about who is asked twice, or calls
// a function that reads the organisation.
func usesOrganisation(m *model.Model) bool {
	for n := range m.AllNodes() {
		if n.IfRepeated != "" || n.IfStarter != "" || len(n.DistinctFrom) > 0 || n.Calendar != "" ||
			n.Deadline != nil && n.Deadline.Calendar != "" {
			return true
		}
	}
	return calls(m, organisationCall) || hasPart(reflect.ValueOf(m), func(part reflect.Value) bool {
		return part.Type() == reflect.TypeFor[model.Rule]() && part.FieldByName("DepartmentIDs").Len() > 0
	})
}

// namesDepartments reports whether the participants of a package, as a fact holds them, do.
func namesDepartments(fact Fact) bool {
	var participants map[string]model.Rules
	switch f := fact.(type) {
	case *PackageSaved:
		participants = f.Participants
	case *InstanceCreated:
		participants = f.participants()
	case *InstanceStarted:
		participants = f.participants()
	}
	for _, rules := range participants {
		if slices.ContainsFunc(rules, func(rule model.Rule) bool { return len(rule.DepartmentIDs) > 0 }) {
			return true
		}
	}
	return false
}

func (o *Origin) participants() map[string]model.Rules {
	if o == nil || o.Package == nil {
		return nil
	}
	return o.Package.Participants
}
