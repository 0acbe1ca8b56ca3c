package deploy

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func (f File) isPackage() bool {
	return slices.Contains([]string{"package.json", "package.yaml", "package.yml"}, strings.ToLower(filepath.Base(f.Path)))
}

// packageFile is an api.Package as people write it.
type packageFile struct {
	ID           text            `yaml:"id"`
	Name         text            `yaml:"name"`
	Start        text            `yaml:"start"`
	Data         map[string]any  `yaml:"data"`
	Participants map[text]people `yaml:"participants"`
}

func (f File) readPackage() (api.Package, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Source)
	if err != nil || !utf8.Valid(source) {
		return api.Package{}, api.Malformed.Errorf("the file is not UTF-8; save it as UTF-8")
	}
	isJSON := json.Valid(source)
	if isJSON {
		// Tabs are all that keeps JSON from being YAML.
		source = bytes.ReplaceAll(source, []byte("\t"), []byte(" "))
	}
	var written packageFile
	if err := yaml.UnmarshalWithOptions(source, &written, yaml.Strict()); err != nil {
		return api.Package{}, notAPackage(err)
	}
	if isJSON {
		// The YAML reader takes a number such as 1e3 for text.
		var exact struct{ Data model.Variables }
		if err := json.Unmarshal(source, &exact); err != nil {
			return api.Package{}, notAPackage(err)
		}
		written.Data = exact.Data
	}
	pkg := api.Package{ID: string(written.ID), Name: string(written.Name), Start: string(written.Start), Data: written.Data}
	pkg.Participants = map[string]model.Rules{}
	for name, rules := range written.Participants {
		pkg.Participants[string(name)] = model.Rules(rules)
	}
	if pkg.ID == "" {
		path, err := filepath.Abs(f.Path)
		pkg.ID = filepath.Base(filepath.Dir(path))
		return pkg, err
	}
	return pkg, nil
}

func notAPackage(err error) error {
	problem := model.Problem{Severity: model.SeverityError, Code: string(api.Malformed), Message: err.Error()}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		problem.Message, problem.Line = located.GetMessage(), located.GetToken().Position.Line
	}
	if _, ok := errors.AsType[*yaml.UnknownFieldError](err); ok {
		problem.Message += "; a package has id, name, start, data and participants, and a rule userIds, groupIds, expression, groupExpression and when"
	}
	return &api.Error{Code: api.Malformed, Detail: "it is not a package", Problems: []model.Problem{problem}}
}

// text is a scalar as it is written, so that the id 007 is not the number 7.
type text string

func (t *text) UnmarshalYAML(node ast.Node) error {
	switch node.(type) {
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		*t = text(node.GetToken().Value)
		return nil
	}
	return yaml.NodeToValue(node, (*string)(t))
}

// people are one rule, or a list of them.
type people model.Rules

func (p *people) UnmarshalYAML(decode func(any) error) error {
	type rule struct {
		UserIDs         []text `yaml:"userIds"`
		GroupIDs        []text `yaml:"groupIds"`
		Expression      text   `yaml:"expression"`
		GroupExpression text   `yaml:"groupExpression"`
		When            text   `yaml:"when"`
	}
	rules := make([]rule, 1)
	var target any = &rules[0]
	if isList := decode(new([]any)) == nil; isList {
		target = &rules
	}
	if err := decode(target); err != nil {
		return err
	}
	for _, r := range rules {
		*p = append(*p, model.Rule{
			UserIDs: plain(r.UserIDs), GroupIDs: plain(r.GroupIDs), When: model.Expression(r.When),
			Expression: model.Expression(r.Expression), GroupExpression: model.Expression(r.GroupExpression),
		})
	}
	return nil
}

func plain(ids []text) (all []string) {
	for _, id := range ids {
		all = append(all, string(id))
	}
	return all
}
