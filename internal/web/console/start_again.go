package console

import (
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// askedAgain is what a new request takes over from an earlier one.
type askedAgain struct {
	ID, Name string
	// Files and Changed are the labels of what was not carried over: attachments, and values that the form no longer
	// takes.
	Files, Changed []string
	// HadReference is true if it had one, which names that request and no other.
	HadReference bool

	values model.Variables
}

// askAgain takes over what the visitor may see of a request, as far as a version's form still asks for it.
func (v *visit) askAgain(id string, version api.Version) (*askedAgain, error) {
	earlier, err := v.readRequest(id)
	if err != nil {
		return nil, err
	}
	if earlier.DefinitionID != version.DefinitionID {
		return nil, api.InvalidRequest.Errorf("that request is of another kind; open it, and press Ask again there")
	}
	again := &askedAgain{ID: id, Name: earlier.Name, HadReference: earlier.BusinessKey != "", values: model.Variables{}}
	maps.Copy(again.values, version.Model.Variables)
	maps.Copy(again.values, again.carry(earlier.model.Inputs, version.Model.Inputs, earlier.Variables))
	if v.posted() {
		return again, nil
	}
	if earlier.Name != earlier.DefinitionName {
		v.form.Set("title", earlier.Name)
	}
	start := slices.IndexFunc(earlier.model.Nodes, func(node model.Node) bool { return node.Type == model.Start })
	if start < 0 {
		return again, nil
	}
	return again, v.recallChoices(id, earlier.model.Nodes[start].ID)
}

// carry gives those of a form's or a row's values that fit the fields as they are now, and notes the others.
func (a *askedAgain) carry(were, are []model.Field, values map[string]any) map[string]any {
	carried := map[string]any{}
	for _, was := range were {
		value, is := values[was.Name], fieldNamed(are, was.Name)
		switch {
		case value == nil, was.Value != "", is.Value != "":
		case was.Type == model.TypeFile:
			a.Files = withOnce(a.Files, labelOf(was))
		case !stillTakes(was, is, value):
			a.Changed = withOnce(a.Changed, labelOf(was))
		case was.Type == model.TypeTable:
			var rows []any
			for _, row := range membersOf(value) {
				rows = append(rows, a.carry(was.Fields.All(), is.Fields.All(), cellsOf(row)))
			}
			carried[was.Name] = rows
		default:
			carried[was.Name] = value
		}
	}
	return carried
}

// stillTakes is false too for a field that was hidden, and is now shown to others than it was.
func stillTakes(was, is model.Field, value any) bool {
	isNew := func(node string) bool { return !slices.Contains(was.VisibleTo.All(), node) }
	laidBare := was.VisibleTo != nil && (is.VisibleTo == nil || slices.ContainsFunc(is.VisibleTo.All(), isNew))
	if is.Name == "" || is.Type != was.Type || is.Multiple != was.Multiple || is.Unit != was.Unit || laidBare {
		return false
	}
	isGone := func(member any) bool {
		return !slices.ContainsFunc(is.Options.All(),
			func(offered model.Option) bool { return writeValue(offered.Value) == writeValue(member) })
	}
	return is.Type != model.TypeChoice || !slices.ContainsFunc(membersOf(value), isGone)
}

func withOnce(labels []string, label string) []string {
	if slices.Contains(labels, label) {
		return labels
	}
	return append(labels, label)
}

// startingValues are the inputs with which a request could be made again.
func startingValues(r request) model.Variables {
	return new(askedAgain).carry(r.model.Inputs, r.model.Inputs, r.Variables)
}
