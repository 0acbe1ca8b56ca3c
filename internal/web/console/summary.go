package console

import (
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// fieldsOf gives those of a definition's published version, each name once, or none.
func (v *visit) fieldsOf(definitionID string) []model.Field {
	fields, known := v.declared[definitionID]
	if known || definitionID == "" {
		return fields
	}
	// Without them a page still works: it has fewer filters, and plainer values.
	if version, err := v.session.Definition(v.ctx, definitionID, api.LatestOrPublished); err == nil {
		for _, field := range (request{model: version.Model}).fields() {
			if fieldNamed(fields, field.Name).Name == "" {
				fields = append(fields, field)
			}
		}
	}
	if v.declared == nil {
		v.declared = map[string][]model.Field{}
	}
	v.declared[definitionID] = fields
	return fields
}

// summarise is a row's summary as people read it.
func (v *visit) summarise(definitionID string, summary []api.SummaryField) []option {
	shown := make([]option, len(summary))
	for i, part := range summary {
		shown[i] = option{v.showValue(fieldNamed(v.fieldsOf(definitionID), part.Name), part.Value), part.Label}
	}
	return shown
}

// waitsFor names the people whom a request waits for.
func (v *visit) waitsFor(waiting []api.Waiting) string {
	var all api.People
	for _, task := range waiting {
		all.UserIDs, all.GroupIDs = append(all.UserIDs, task.UserIDs...), append(all.GroupIDs, task.GroupIDs...)
		all.DepartmentIDs = append(all.DepartmentIDs, task.DepartmentIDs...)
	}
	for _, ids := range []*[]string{&all.UserIDs, &all.GroupIDs, &all.DepartmentIDs} {
		slices.Sort(*ids)
		*ids = slices.Compact(*ids)
	}
	return v.nameAll(all)
}
