package takeover

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
)

// Report is what a takeover has done, or would do.
type Report struct {
	Source string `json:"source"`
	DryRun bool   `json:"dryRun"`
	// NewUsers and KnownUsers count the accounts that were made, and those that were there.
	NewUsers   int           `json:"newUsers"`
	KnownUsers int           `json:"knownUsers"`
	Versions   []*VersionRow `json:"versions"`
	// Moved, Present and Left count requests: instances that no other has called. Present ones had moved before.
	Moved   int `json:"moved"`
	Present int `json:"present"`
	Left    int `json:"left"`
	// Obstacles say why things cannot move, and Notes what is different about those that do.
	Obstacles []*Finding `json:"obstacles"`
	Notes     []*Finding `json:"notes"`
	// Inboxes compare both sides' open tasks. A dry run has none.
	Inboxes []Inbox `json:"inboxes"`
}

// VersionRow is one version of a definition.
type VersionRow struct {
	Key     string `json:"key"`
	Version int    `json:"version"`
	// Becomes is its number here. If it has none, Obstacle says why.
	Becomes  int    `json:"becomes,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
	IsLatest bool   `json:"isLatest"`
	// Workers are the types of job that it needs.
	Workers []string `json:"workers,omitempty"`
	// Running and Finished count its requests that move, and Left those that do not.
	Running  int `json:"running"`
	Finished int `json:"finished"`
	Left     int `json:"left"`
}

// Finding is something that holds of several requests or users, with the ids of a few.
type Finding struct {
	Text     string   `json:"text"`
	Count    int      `json:"count"`
	Examples []string `json:"examples,omitempty"`
}

// Inbox counts the open tasks of a user, of a group, or with no ID of the admins.
type Inbox struct {
	ID      string `json:"id"`
	IsGroup bool   `json:"isGroup,omitempty"`
	There   int    `json:"there"`
	Here    int    `json:"here"`
}

// Differences are the inboxes that are not alike on both sides.
func (r Report) Differences() []Inbox {
	return slices.DeleteFunc(slices.Clone(r.Inboxes), func(inbox Inbox) bool { return inbox.There == inbox.Here })
}

// IsWhole reports whether everything has moved, and both sides agree.
func (r Report) IsWhole() bool {
	cannotStart := func(row *VersionRow) bool { return row.IsLatest && row.Obstacle != "" }
	return len(r.Obstacles) == 0 && len(r.Differences()) == 0 && !slices.ContainsFunc(r.Versions, cannotStart)
}

func (r *Report) sort() {
	for _, findings := range [][]*Finding{r.Obstacles, r.Notes} {
		slices.SortFunc(findings, func(a, b *Finding) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text)) })
	}
	slices.SortFunc(r.Versions,
		func(a, b *VersionRow) int { return cmp.Or(cmp.Compare(a.Key, b.Key), a.Version-b.Version) })
	slices.SortFunc(r.Inboxes, func(a, b Inbox) int { return cmp.Compare(a.ID, b.ID) })
}

// These keep a report small, however many requests there are.
const mostFindings, mostExamples = 100, 3

func addFinding(findings *[]*Finding, text, id string) {
	isSame := func(f *Finding) bool { return f.Text == text }
	if len(*findings) >= mostFindings && !slices.ContainsFunc(*findings, isSame) {
		text = "further causes"
	}
	i := slices.IndexFunc(*findings, isSame)
	if i < 0 {
		i, *findings = len(*findings), append(*findings, &Finding{Text: text})
	}
	found := (*findings)[i]
	found.Count++
	if len(found.Examples) < mostExamples {
		found.Examples = append(found.Examples, id)
	}
}

func (t *takeover) count(id string, family *activiti.Family, imported api.Imported) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	r, row := &t.report, cmp.Or(t.rows[family.Definition], &VersionRow{})
	t.Progress("Requests: %d of %d", r.Moved+r.Present+r.Left+1, t.snapshot.Roots)
	for _, holder := range family.Holders {
		t.there[holder]++
	}
	if family.Obstacle != "" {
		r.Left, row.Left = r.Left+1, row.Left+1
		addFinding(&r.Obstacles, family.Obstacle, id)
		t.OnLeft(id, family.Obstacle)
		return
	}
	for _, note := range family.Notes {
		addFinding(&r.Notes, note, id)
	}
	if imported.Written > 0 {
		r.Moved++
	} else {
		r.Present++
	}
	if family.IsRunning {
		row.Running++
	} else {
		row.Finished++
	}
}
