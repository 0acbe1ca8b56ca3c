package deploy

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Report says what moving some files here would take.
type Report struct {
	Files int `json:"files"`
	// Run counts the files that can be published, and RunAlone those of them that need no worker.
	Run      int `json:"run"`
	RunAlone int `json:"runWithoutWorkers"`
	// Refusals are what keeps files from running, Workers the types of job, and Differences the other warnings.
	Refusals    []Cause `json:"refusals"`
	Workers     []Cause `json:"workers"`
	Differences []Cause `json:"differences"`
}

// Cause is one kind of problem, with the files that have it.
type Cause struct {
	Cause string   `json:"cause"`
	Files []string `json:"files"`
}

// Verdict is what checking one file has found.
type Verdict struct {
	File string `json:"file"`
	api.Validation
}

var (
	particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\b\d+\b|\b\w+\(\)`)
	place       = regexp.MustCompile(`^(node …: |on the flow …, )+`)
	jobType     = regexp.MustCompile(`of the type "(.*)"$`)
)

// Summarise groups problems by their message, less what is particular to one place.
func Summarise(verdicts []Verdict) Report {
	report, refusals, workers, differences := Report{Files: len(verdicts)}, causes{}, causes{}, causes{}
	for _, verdict := range verdicts {
		alone := true
		for _, problem := range verdict.Problems {
			cause := place.ReplaceAllString(particulars.ReplaceAllString(problem.Message, "…"), "")
			switch job := jobType.FindStringSubmatch(problem.Message); {
			case problem.Severity == model.SeverityError:
				refusals.add(cause, verdict.File)
			case problem.Code == "needs_worker" && job != nil:
				workers.add(job[1], verdict.File)
				alone = false
			default:
				differences.add(cause, verdict.File)
			}
		}
		if verdict.Valid {
			report.Run++
		}
		if verdict.Valid && alone {
			report.RunAlone++
		}
	}
	report.Refusals, report.Workers, report.Differences = refusals.sorted(), workers.sorted(), differences.sorted()
	return report
}

type causes map[string][]string

// add is called for one file after another.
func (c causes) add(cause, file string) {
	if files := c[cause]; len(files) == 0 || files[len(files)-1] != file {
		c[cause] = append(files, file)
	}
}

// sorted puts the commonest first.
func (c causes) sorted() []Cause {
	all := []Cause{}
	for _, cause := range slices.Sorted(maps.Keys(c)) {
		all = append(all, Cause{cause, c[cause]})
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return cmp.Compare(len(b.Files), len(a.Files)) })
	return all
}
