package deploy

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/dmn"
	"github.com/flowledger/flowledger/model"
)

var dmnName = regexp.MustCompile(`(?i)\.dmn(\d*\.xml)?$`)

func (f File) isDMN() bool { return dmnName.MatchString(f.Path) }

// Link gives each file the import options, and the decisions that it names among those of the DMN files.
func Link(files []File, options api.Import) {
	var decisions []dmn.Decision
	for _, file := range files {
		found, _ := file.decisions() // Checking the file reports what is wrong with it.
		decisions = append(decisions, found...)
	}
	for i := range files {
		files[i].Import = options
		for _, decision := range decisions {
			if decision.Err == nil && bytes.Contains(files[i].Source, []byte(decision.ID)) {
				files[i].Import.Map = slices.Concat(decision.Map, files[i].Import.Map)
			}
		}
	}
}

// decisions gives none for a file of another kind.
func (f File) decisions() ([]dmn.Decision, error) {
	if !f.isDMN() {
		return nil, nil
	}
	return dmn.Read(f.Source)
}

func (f File) checkDecisions() api.Validation {
	decisions, err := f.decisions()
	if err != nil {
		return api.Validation{Problems: []model.Problem{Unreadable(err)}}
	}
	problems := []model.Problem{}
	for _, decision := range decisions {
		if decision.Err != nil {
			problems = append(problems, stillAJob(decision))
		}
	}
	return api.Validation{Valid: true, Problems: problems}
}

func stillAJob(decision dmn.Decision) model.Problem {
	return model.Problem{
		Severity: model.SeverityWarning, Code: "dropped",
		Message: fmt.Sprintf("the decision %.80q stays a job for a worker, since %v", decision.ID, decision.Err),
	}
}

func putDecision(ctx context.Context, service api.Service, decision planned[dmn.Decision]) (Result, error) {
	result := Result{File: decision.Path, Decision: decision.content.ID}
	if decision.content.Err != nil {
		result.Problems = []model.Problem{stillAJob(decision.content)}
		return result, nil
	}
	before, _ := service.DecisionTable(ctx, result.Decision) // If it cannot be read, saving says why.
	after, err := service.PutDecisionTable(ctx, result.Decision, decision.content.Table)
	result.Changed = !before.UpdatedAt.Equal(after.UpdatedAt)
	return result, err
}
