// Package templates gives the workflows that an office can begin from. Each is one of the examples, which are in
// English. The Chinese is the same model with its texts replaced.
package templates

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/examples"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// IDs are in the order in which they are offered.
var IDs = []string{
	"leave", "expense", "purchase", "travel", "overtime", "contract", "seal", "new-hire", "access", "payment",
}

// Template is a workflow in one language. Nobody may change its parts.
type Template struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Groups are those that it asks, which need members.
	Groups []string     `json:"groups"`
	Source []byte       `json:"-"`
	Model  *model.Model `json:"-"`
}

// All gives every template.
func All(language translate.Language) []Template {
	if language == translate.Chinese {
		return inChinese()
	}
	return inEnglish()
}

// Find gives one by its id.
func Find(id string, language translate.Language) (Template, error) {
	i := slices.Index(IDs, id)
	if i < 0 {
		return Template{}, api.NotFound.Errorf("there is no template %.60q", id)
	}
	return All(language)[i], nil
}

// must is for the files in the binary, which the tests read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(source []byte) Template {
	m := &must(native.YAML.Materialize(source))[0].Model
	t := Template{ID: m.ID, Name: m.Name, Description: m.Description, Source: source, Model: m}
	for node := range m.AllNodes() {
		rules := slices.Concat(m.Starters, node.Candidate, node.CC)
		if node.Deadline != nil {
			rules = append(rules, node.Deadline.To...)
		}
		for _, rule := range rules {
			t.Groups = append(t.Groups, rule.GroupIDs...)
			for _, bound := range rule.From {
				t.Groups = append(t.Groups, bound.GroupIDs...)
			}
		}
	}
	slices.Sort(t.Groups)
	t.Groups = slices.Compact(t.Groups)
	return t
}

var inEnglish = sync.OnceValue(func() (all []Template) {
	for _, id := range IDs {
		all = append(all, read(must(examples.Files.ReadFile(id+".yaml"))))
	}
	return all
})

//go:embed chinese.json
var chineseFile []byte

var chinese = sync.OnceValue(func() (texts map[string]string) {
	must(0, json.Unmarshal(chineseFile, &texts))
	return texts
})

var inChinese = sync.OnceValue(func() (all []Template) {
	for _, english := range inEnglish() {
		m := read(english.Source).Model
		for _, text := range textsOf(m) {
			*text = chinese()[*text]
		}
		all = append(all, read(must(native.Write(m))))
	}
	return all
})

// textsOf gives what people read in a model.
func textsOf(m *model.Model) []*string {
	texts := append(textsOfForm(m.Inputs, m.Checks), &m.Name, &m.Description, (*string)(&m.Title))
	texts = append(texts, textsOfForm(m.Outputs, nil)...)
	for node := range m.AllNodes() {
		texts = append(texts, &node.Name, &node.Description)
		if node.Form != nil {
			texts = append(texts, textsOfForm(node.Form.Fields, node.Form.Checks)...)
		}
	}
	for i := range m.Lines {
		texts = append(texts, &m.Lines[i].Name)
	}
	return slices.DeleteFunc(texts, func(text *string) bool { return *text == "" })
}

func textsOfForm(fields []model.Field, checks []model.Check) (texts []*string) {
	for i := range fields {
		field := &fields[i]
		texts = append(texts, &field.Label, &field.Help, &field.Unit)
		texts = append(texts, textsOfForm(field.Fields.All(), nil)...)
		for j := range field.Options.All() {
			texts = append(texts, &field.Options.All()[j].Label)
		}
	}
	for i := range checks {
		texts = append(texts, &checks[i].Message)
	}
	return texts
}
