// Package deploy checks files of definitions and packages, and publishes them
// in an order that lets each call find its callee.
package deploy

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats"
	"github.com/flowledger/flowledger/model"
)

// File is a definition, or by its name a package.
type File struct {
	Path   string
	Source []byte
	Import api.Import
}

// FileError is a failure that concerns one file. The lines of its problems are that file's.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

var extensions = []string{".json", ".yaml", ".yml", ".bpmn", ".xml", ".dmn"}

// Find gives the paths, under root, of the files in a folder that may hold
// definitions. It passes over hidden ones, schemas kept for editors, and the extensions that Activiti 7 keeps beside a
// process.
func Find(folder fs.FS, root string) (paths []string, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && isDeployable(name):
			paths = append(paths, filepath.Join(root, name))
		}
		return nil
	})
	if err == nil && len(paths) == 0 {
		err = api.NotFound.Errorf("%s holds no file that ends in %s", root, strings.Join(extensions, ", "))
	}
	return paths, err
}

// drafts reads a file's models. A lone one without an id takes the file's name.
func (f File) drafts(format string) ([]model.Draft, error) {
	_, drafts, err := formats.New().Read(api.File{Source: f.Source, Format: format, Import: f.Import})
	if len(drafts) == 1 && f.Path != "-" {
		name := filepath.Base(f.Path)
		drafts[0].Model.ID = cmp.Or(drafts[0].Model.ID,
			strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".bpmn20"))
	}
	return drafts, err
}

// One reads the only model of a file, or the one with an id.
func One(file File, format, id string) (model.Draft, error) {
	drafts, err := file.drafts(format)
	var ids []string
	for _, draft := range drafts {
		if draft.Model.ID == id || (id == "" && len(drafts) == 1) {
			return draft, nil
		}
		ids = append(ids, draft.Model.ID)
	}
	return model.Draft{}, &FileError{file.Path, cmp.Or[error](err,
		api.InvalidRequest.Errorf("it holds the definitions %s; pick one with --definition", strings.Join(ids, ", ")))}
}

// Check finds all that can be found in a file without a server. Its problems are never nil.
func Check(file File, format string) api.Validation {
	if file.isDMN() {
		return file.checkDecisions()
	}
	var drafts []model.Draft
	var err error
	if file.isPackage() {
		_, err = file.readPackage()
	} else {
		drafts, err = file.drafts(format)
	}
	if err != nil {
		return api.Validation{Problems: []model.Problem{Unreadable(err)}}
	}
	return validate(drafts)
}

func validate(drafts []model.Draft) api.Validation {
	problems := []model.Problem{}
	for _, draft := range drafts {
		problems = append(append(problems, draft.Problems...), graph.Validate(graph.Compile(&draft.Model), draft.Places)...)
	}
	slices.SortStableFunc(problems, func(a, b model.Problem) int { return cmp.Compare(a.Line, b.Line) })
	failed := slices.ContainsFunc(problems, func(p model.Problem) bool { return p.Severity == model.SeverityError })
	return api.Validation{Valid: !failed, Problems: problems}
}

// Unreadable is the problem of a file that could not be read at all.
func Unreadable(err error) model.Problem {
	refusal, refused := errors.AsType[*api.Error](err)
	switch {
	case !refused:
		return model.Problem{Severity: model.SeverityError, Code: "unreadable", Message: err.Error()}
	case len(refusal.Problems) > 0:
		return refusal.Problems[0]
	}
	return model.Problem{Severity: model.SeverityError, Code: string(refusal.Code), Message: refusal.Detail}
}

func isDeployable(name string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name))) && !strings.HasSuffix(name, ".schema.json") &&
		!strings.HasSuffix(name, "-extensions.json")
}
