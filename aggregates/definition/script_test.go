package definition_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

var rewrite = flag.Bool("rewrite", false, "write what the scripts give into them")

// TestRules runs the scripts in testdata. A script is paragraphs of commands, then "----", then what the last one
// records and the versions that remain, marked L for latest, P for published and D for draft. "new" begins another
// definition, a word stands for a model, and " & " joins commands into one decision.
func TestRules(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := script{t: t}
			paragraphs := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, paragraph := range paragraphs {
				paragraphs[i] = s.run(paragraph)
			}
			if got := strings.Join(paragraphs, "\n\n") + "\n"; *rewrite {
				err = os.WriteFile(file, []byte(got), 0o644)
			} else if difference := cmp.Diff(string(text), got); difference != "" {
				err = fmt.Errorf("(-want +got):\n%s", difference)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

type script struct {
	t *testing.T
	// replayed follows the stored events, and must always equal state.
	state, replayed *definition.State
	ids             int
}

func (s *script) run(paragraph string) string {
	input, _, _ := strings.Cut(paragraph, "\n----")
	rows := slices.DeleteFunc(strings.Split(input, "\n"), func(row string) bool { return strings.HasPrefix(row, "#") })
	var output []string
	for i, row := range rows {
		var err error
		output, err = s.row(row)
		if err != nil && i < len(rows)-1 {
			s.t.Fatalf("%s: %v", row, err)
		} else if err != nil {
			output = []string{fmt.Sprintf("refused %s: %v", api.CodeOf(err), err)}
		}
	}
	return input + "\n----\n" + strings.Join(output, "\n")
}

func (s *script) row(row string) ([]string, error) {
	switch verb, argument, _ := strings.Cut(row, " "); verb {
	case "new":
		s.state, s.replayed, s.ids = definition.New("d"), definition.New("d"), 0
		return nil, nil
	case "select", "start":
		found, err := s.find(verb, api.Selector(argument))
		if err != nil {
			return nil, err
		}
		return []string{s.describeVersion(found)}, nil
	case "obeyed":
		affected, done := s.state.Obeyed(events.Release{DefinitionID: argument, Version: 1})
		return []string{fmt.Sprintf("%v version=%d published=%v", done, affected.Version, affected.IsPublished)}, nil
	}
	var commands []definition.Command
	for text := range strings.SplitSeq(row, " & ") {
		commands = append(commands, s.command(text))
	}
	return s.decide(commands)
}

func (s *script) find(verb string, which api.Selector) (*definition.Version, error) {
	if verb == "start" && which == "" {
		return s.state.Startable(nil)
	}
	found, err := s.state.Select(which)
	if err != nil || verb == "select" {
		return found, err
	}
	return s.state.Startable(found)
}

// content pads a word to the length that an ETag takes from it.
func content(word string) events.ContentID {
	return events.ContentID(word + strings.Repeat(".", 16-len(word)))
}

func (s *script) newID() string {
	s.ids++
	return definition.VersionID("d", strconv.Itoa(s.ids))
}

func (s *script) command(text string) definition.Command {
	words := append(strings.Fields(text), "", "", "")
	number, _ := strconv.Atoi(words[1])
	switch words[0] {
	case "save":
		save := definition.Save{Content: events.Version{ID: s.newID(), Model: content(words[1])}}
		switch words[2] {
		case "if-match":
			save.IfMatch = words[3]
		case "because":
			save.Cause = &events.Release{DefinitionID: words[3], Version: 1}
		}
		return save
	case "publish":
		publish := definition.Publish{Cascades: words[1] == "cascading"}
		if words[1] == "as" {
			publish.Model = content(words[2])
		} else if latest := s.state.Latest(); latest != nil {
			publish.Model = latest.Model
		}
		return publish
	case "revert":
		return definition.Revert{Number: number, ID: s.newID()}
	case "end-cascade":
		return definition.EndCascade{Version: number}
	case "retract":
		return definition.Retract{}
	case "suspend", "activate":
		return definition.Suspend(words[0] == "suspend")
	case "delete":
		return definition.Delete{Number: number}
	}
	s.t.Fatalf("there is no command %q", text)
	return nil
}

func (s *script) decide(commands []definition.Command) (rows []string, err error) {
	facts, next, err := definition.Decide(s.state, commands...)
	s.checkReplay("deciding changed the state that it was given")
	if err != nil {
		return nil, err
	}
	encoded, err := events.Encode(facts...)
	if err != nil {
		s.t.Fatal(err)
	}
	for i, fact := range facts {
		stored := reflect.New(reflect.TypeOf(fact).Elem()).Interface().(events.Fact)
		if err := json.Unmarshal(encoded[i], stored); err != nil {
			s.t.Fatal(err)
		}
		if err := s.replayed.Apply(stored, time.Time{}, ""); err != nil {
			s.t.Fatal(err)
		}
		rows = append(rows, fact.EventType())
	}
	s.state = next
	s.checkReplay("replaying gives another state")
	return append(rows, s.describe()), nil
}

func (s *script) checkReplay(complaint string) {
	options := []cmp.Option{cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true })}
	if difference := cmp.Diff(s.state, s.replayed, options...); difference != "" {
		s.t.Fatalf("%s (-live +replayed):\n%s", complaint, difference)
	}
}

func (s *script) describe() string {
	words := []string{"="}
	for _, version := range s.state.Versions {
		words = append(words, s.describeVersion(version))
	}
	if s.state.Suspended {
		words = append(words, "suspended")
	}
	if len(s.state.Cascading) > 0 {
		words = append(words, fmt.Sprint("cascading=", s.state.Cascading))
	}
	return strings.Join(words, " ")
}

func (s *script) describeVersion(version *definition.Version) string {
	shown, marks := s.state.Present(version), ""
	for i, holds := range []bool{shown.IsLatest, shown.IsPublished, shown.IsDraft} {
		if holds {
			marks += "LPD"[i : i+1]
		}
	}
	return fmt.Sprintf("%d%s(%s %s)", shown.Version, marks, strings.TrimRight(string(version.Model), "."), version.ID)
}
