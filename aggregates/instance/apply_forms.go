package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// forms is what an instance keeps for its fields, files and comments. Its lists only grow.
type forms struct {
	// formerHolders are those who let go of an item, or from whom it was taken.
	formerHolders []holding
	// titled means that its name follows its model's title.
	titled   bool
	changes  []*events.InputsChanged
	files    []events.FieldFile
	comments []comment
	// commentBytes is about the memory that the comments take.
	commentBytes int
	// concealed holds the audiences of values that another instance or an earlier version has restricted.
	concealed map[string][]string
	// discreetChildren are those whose reports hold restricted values.
	discreetChildren []string
}

func (s *State) applyForms(fact events.Fact, at time.Time, actor string) bool {
	switch f := fact.(type) {
	case *events.FieldsRecomputed:
		s.noteRecomputed(f.Variables, at, actor)
		s.Values = merged(s.Values, f.Variables)
		if len(f.Removed) > 0 {
			s.Values = only(s.Values, func(name string) bool { return !slices.Contains(f.Removed, name) })
		}
	case *events.InputsChanged:
		s.changes = append(slices.Clip(s.changes), f)
	case *events.NamingChanged:
		s.titled = f.ByTitle
	case *events.FieldFilesAdded:
		s.files = slices.Concat(s.files, f.Files)
	case *events.CommentAdded:
		s.comments = append(slices.Clip(s.comments), comment{f, actor, at})
		s.commentBytes += len(f.Text) + 256*(1+len(f.Files))
	case *events.VariablesConcealed:
		s.concealed = merged(s.concealed, f.Audiences)
		if f.ChildID != "" {
			s.discreetChildren = append(slices.Clip(s.discreetChildren), f.ChildID)
		}
	default:
		return false
	}
	return true
}

// recordFiles records those that their fields do not hold yet.
func (d *decision) recordFiles(files []events.FieldFile) error {
	if len(files) == 0 {
		return nil
	}
	held, added, size := values.SetOf(d.files), &events.FieldFilesAdded{}, 0
	for _, file := range files {
		if !held[file] {
			held[file], added.Files = true, append(added.Files, file)
			size += 256 + values.Size(file.Name) + len(file.Field) + len(file.Column)
		}
	}
	if len(added.Files) == 0 {
		return nil
	}
	if err := d.room(0, size); err != nil {
		return api.TooLarge.Errorf("%d files are too many to attach at once; attach fewer", len(added.Files))
	}
	d.record(added)
	return nil
}
