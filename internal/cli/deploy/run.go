package deploy

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/dmn"
	"github.com/flowledger/flowledger/model"
)

// Result is what became of one package, or of one definition.
type Result struct {
	File    string `json:"file"`
	Package string `json:"package,omitempty"`
	// Decision is the id of a decision table that was made of a DMN file.
	Decision string `json:"decision,omitempty"`
	// Changed is false if it was there already.
	Changed bool `json:"changed"`
	// Problems are the warnings about the package or the version.
	Problems []model.Problem `json:"problems,omitzero"`
	*api.Version
}

// plan is the files, read and checked.
type plan struct {
	packages    []planned[api.Package]
	decisions   []planned[dmn.Decision]
	definitions []planned[*model.Model]
}

type planned[T any] struct {
	File
	content T
}

// Run checks every file, then saves the packages, then publishes the
// definitions, callees first. It stops at the first refusal, and can be run again.
func Run(ctx context.Context, service api.Service, files []File, format string, report func(Result)) error {
	p, err := prepare(files, format)
	if err != nil {
		return err
	}
	for _, pkg := range p.packages {
		result, err := p.putPackage(ctx, service, pkg)
		if err != nil {
			return &FileError{pkg.Path, err}
		}
		report(result)
	}
	for _, decision := range p.decisions {
		result, err := putDecision(ctx, service, decision)
		if err != nil {
			return &FileError{decision.Path, err}
		}
		report(result)
	}
	for _, definition := range calleesFirst(p.definitions) {
		result, err := publish(ctx, service, definition, format)
		if err != nil {
			return &FileError{definition.Path, err}
		}
		report(result)
	}
	return nil
}

func prepare(files []File, format string) (p plan, err error) {
	seen, owners := map[string]bool{}, map[string]string{}
	for _, file := range files {
		if path := filepath.Clean(file.Path); !seen[path] {
			seen[path] = true
			if err := p.add(file, format, owners); err != nil {
				return p, &FileError{file.Path, err}
			}
		}
	}
	return p, nil
}

// add refuses a second file for one id: each run would flip between the two.
func (p *plan) add(file File, format string, owners map[string]string) error {
	claim := func(kind, id string) error {
		if id == "" {
			return api.InvalidRequest.Errorf("its %s has no id; give it one", kind)
		}
		if owner, taken := owners[kind+" "+id]; taken {
			return api.InvalidRequest.Errorf("the %s %q is also in %s; give one of them another id", kind, id, owner)
		}
		owners[kind+" "+id] = file.Path
		return nil
	}
	if file.isDMN() {
		decisions, err := file.decisions()
		for _, decision := range decisions {
			p.decisions, err = append(p.decisions, planned[dmn.Decision]{file, decision}), errors.Join(err,
				claim("decision", decision.ID))
		}
		return err
	}
	if file.isPackage() {
		pkg, err := file.readPackage()
		if err != nil {
			return err
		}
		p.packages = append(p.packages, planned[api.Package]{file, pkg})
		return claim("package", pkg.ID)
	}
	drafts, err := file.drafts(format)
	if err != nil {
		return err
	}
	if verdict := validate(drafts); !verdict.Valid {
		return &api.Error{
			Code: api.InvalidDefinition, Detail: "it has errors, so nothing was deployed", Problems: verdict.Problems,
		}
	}
	for i := range drafts {
		if err := claim("definition", drafts[i].Model.ID); err != nil {
			return err
		}
		p.definitions = append(p.definitions, planned[*model.Model]{file, &drafts[i].Model})
	}
	return nil
}

// calleesFirst leaves a cycle for the server to judge. A call that is looked up
// when it runs may close one, so it counts only once the pinned calls are in order.
func calleesFirst(definitions []planned[*model.Model]) []planned[*model.Model] {
	all := func(*model.Node) bool { return true }
	pinned := func(call *model.Node) bool { return !call.Version.Published }
	return sortByCalls(sortByCalls(definitions, all), pinned)
}

func sortByCalls(
	definitions []planned[*model.Model], counts func(call *model.Node) bool,
) (ordered []planned[*model.Model]) {
	unplaced := map[string]planned[*model.Model]{}
	for _, definition := range definitions {
		unplaced[definition.content.ID] = definition
	}
	var place func(id string)
	place = func(id string) {
		definition, ok := unplaced[id]
		if !ok {
			return
		}
		delete(unplaced, id)
		for node := range definition.content.AllNodes() {
			if node.Type == model.Call && counts(node) {
				place(node.DefinitionID)
			}
		}
		ordered = append(ordered, definition)
	}
	for _, definition := range definitions {
		place(definition.content.ID)
	}
	return ordered
}

func (p *plan) putPackage(ctx context.Context, service api.Service, pkg planned[api.Package]) (Result, error) {
	before, err := service.Package(ctx, pkg.content.ID)
	if err != nil && !errors.Is(err, api.NotFound) {
		return Result{}, err
	}
	after, err := service.PutPackage(ctx, pkg.content)
	if err != nil {
		return Result{}, err
	}
	result := Result{File: pkg.Path, Package: after.ID, Changed: !samePackage(before, after)}
	for _, problem := range after.Problems {
		if problem.Code != "unknown_reference" || !p.holdsStartOf(after) {
			result.Problems = append(result.Problems, problem)
		}
	}
	return result, nil
}

// samePackage does not go by the ETag, which an older server does not send.
func samePackage(a, b api.Package) bool {
	a.Problems, b.Problems = nil, nil
	return reflect.DeepEqual(a, b)
}

// holdsStartOf reports whether a package's start is about to be published.
func (p *plan) holdsStartOf(pkg api.Package) bool {
	return slices.ContainsFunc(p.definitions, func(definition planned[*model.Model]) bool {
		return definition.content.ID == pkg.Start && definition.content.Package == pkg.ID
	})
}

func publish(
	ctx context.Context, service api.Service, definition planned[*model.Model], format string,
) (Result, error) {
	id := definition.content.ID
	before, err := service.Definition(ctx, id, api.Published)
	if err != nil && !errors.Is(err, api.NotFound) {
		return Result{}, err
	}
	file := api.File{Source: definition.Source, Format: format, Import: definition.Import}
	saved, err := service.SaveDraft(ctx, api.SaveDraft{File: file, DefinitionID: id, Publish: true})
	if err != nil {
		return Result{}, err
	}
	version := saved[0]
	version.Model = nil
	changed := version.VersionID != before.VersionID
	return Result{File: definition.Path, Changed: changed, Problems: version.Problems, Version: &version}, nil
}
