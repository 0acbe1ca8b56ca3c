package form

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// file takes an upload's id, or a file as it is held, and gives the latter.
func (s *sheet) file(f *field, value any) (held any, fits bool) {
	id, isID := value.(string)
	record, isRecord := value.(map[string]any)
	if isRecord && s.isTrusted(f) {
		return record, true
	}
	if isRecord {
		id, isID = record["id"].(string)
	}
	if !isID {
		s.wrongType(f, "the id of an upload", value)
		return nil, false
	}
	file, found := s.world.File(id)
	if !found {
		s.fault(f, api.FaultUnknown, "names a file that you have not uploaded, or that has expired; upload it again")
		return nil, false
	}
	kept := map[string]any{"id": file.ID, "name": file.Name, "size": int(file.Size), "sha256": file.SHA256}
	if isRecord && !values.Equal(record, kept) {
		s.fault(f, api.FaultType, "describes the file otherwise than it is; send it back unchanged, or send only its id")
		return nil, false
	}
	if !f.takes(file.Name) {
		s.fault(f, api.FaultType, "must be a file whose name ends in %s, and is %.80q",
			strings.Join(f.Accept.All(), " or "), file.Name)
		return nil, false
	}
	placed := events.FieldFile{File: file, Field: f.Name}
	if s.outer != nil {
		placed.Field, placed.Column = s.table, f.Name
	}
	s.Files = append(s.Files, placed)
	return kept, true
}

// takes reports whether a file's name has one of the field's endings, in any letter case.
func (f *field) takes(name string) bool {
	name = strings.ToLower(name)
	return len(f.Accept.All()) == 0 ||
		slices.ContainsFunc(f.Accept.All(),
			func(ending string) bool { return strings.HasSuffix(name, strings.ToLower(ending)) })
}
