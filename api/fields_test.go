package api

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAnswersKeepTheirEmptyFields(t *testing.T) {
	holdsFields(t, Instance{},
		"id definitionId versionId version name businessKey starter parentId status revision startedAt endedAt")
	holdsFields(t, WorkItem{},
		"id instanceId instanceName starter businessKey definitionId node name status assignee candidates dueAt "+
			"overdue form createdAt")
	holdsFields(t, Event{}, "id position stream revision type at actor via causationId data hash")
}

func holdsFields[T Instance | WorkItem | Event](t *testing.T, empty T, names string) {
	t.Helper()
	encoded, err := json.Marshal(empty)
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(names) {
		if !strings.Contains(string(encoded), `"`+name+`":`) {
			t.Errorf("%s lacks %s", encoded, name)
		}
	}
}
