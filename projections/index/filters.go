package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

var (
	statuses = []api.Status{
		api.StatusPending, api.StatusRunning, api.StatusSuspended, api.StatusFaulted,
		api.StatusCompleted, api.StatusRejected, api.StatusCancelled,
	}
	itemStatuses = []api.ItemStatus{api.ItemOpen, api.ItemFinished, api.ItemCancelled, api.ItemExpired}
)

func checkStatus[S ~string](status S, all []S) error {
	if status != "" && !slices.Contains(all, status) {
		return api.InvalidRequest.Errorf("there is no status %.40q; the statuses are %v", status, all)
	}
	return nil
}

// instancesOf selects the instances of a query that the caller may read.
func (s session) instancesOf(query api.InstanceQuery) (*selection, error) {
	if err := checkStatus(query.Status, statuses); err != nil {
		return nil, err
	}
	q, tenant := s.selectInstances(), string(s.tenant)
	if query.ParentID != "" {
		q.requireIndexed(build("i.parent = ?", s.tenant.name(query.ParentID)))
	}
	if query.RootID != "" {
		q.requireIndexed(build("(i.root = ? OR i.tenant = ? AND i.id = ? AND i.root IS NULL)",
			s.tenant.name(query.RootID), tenant, query.RootID))
	}
	if query.BusinessKey != "" {
		q.requireIndexed(build("i.business_key = ?", []byte(s.tenant.name(query.BusinessKey))))
	}
	if query.Assignee != "" {
		q.requireLink(instanceOrd, s.heldBy(query.Assignee))
	}
	if query.Top {
		q.require(build("i.parent IS NULL"))
	}
	if query.Undoing {
		q.requireIndexed(build("i.ord IN (SELECT instance FROM {undoing})"))
	}
	if query.VersionID != "" {
		q.require(build("i.version = ?", query.VersionID))
		query.DefinitionID = cmp.Or(query.DefinitionID, definition.DefinitionOf(query.VersionID))
	}
	switch query.Status {
	case "":
	case api.StatusCompleted:
		q.require(build("i.status = 'completed'"))
	default:
		q.requireIndexed(build("i.tenant = ? AND i.status = ? AND i.status <> 'completed'", tenant, string(query.Status)))
	}
	if query.Starter != s.Caller.ID {
		if err := q.requireReadable(query.DefinitionID); err != nil {
			return nil, err
		}
	}
	return q, q.search(query.Search, query.DefinitionID, query.Starter)
}

func (s session) heldBy(user string) SQL {
	return build("x.who = ? AND x.kind = 1 AND x.kind > 0 AND ?", s.tenant.user(user), isNotBarred(s.tenant.user(user)))
}

// requireReadable keeps what the caller has a link to, and all of the definitions that they view.
func (q *selection) requireReadable(definitionID string) error {
	if q.Caller.ReadsAll() {
		return nil
	}
	viewed, err := column[string](q.session,
		build("SELECT DISTINCT definition FROM {grants} WHERE who IN (?) AND edits = 0", q.mine()))
	if err != nil || slices.Contains(viewed, q.tenant.name(definitionID)) {
		return err
	}
	linked := q.reaches(always)
	if len(viewed) == 0 || definitionID != "" {
		q.requireLink(instanceOrd, linked)
		return nil
	}
	q.require(build(`(i.definition IN (?)
		OR EXISTS (SELECT 1 FROM {links} x WHERE x.instance = i.ord AND ?))`, viewed, linked))
	readable := build(`SELECT ord FROM {instances} WHERE definition IN (?)
		UNION ALL SELECT x.instance FROM {links} x WHERE ?`, viewed, linked)
	q.sets = append(q.sets, set{of: instanceOrd, source: readable, foreign: true})
	return nil
}

// search adds what every list takes.
func (q *selection) search(search api.Search, definitionID, starter string) error {
	zone, err := Zone(search)
	if err != nil {
		return err
	}
	if starter != "" {
		q.requireIndexed(build("i.starter = ?", q.tenant.user(starter)))
	}
	if err := q.requireDepartment(search.Department); err != nil {
		return err
	}
	if definitionID != "" {
		q.requireIndexed(build("i.definition = ?", q.tenant.name(definitionID)))
	}
	if err := q.requireStarted(search, zone); err != nil {
		return err
	}
	if err := q.requireFields(search.Fields, definitionID, zone); err != nil {
		return err
	}
	q.walksFar = q.walksFar || search.Total
	return q.requireWords(search.Words)
}

// requireDepartment lists those below it where they are few, since PostgreSQL cannot guess what a recursion gives.
func (q *selection) requireDepartment(id string) error {
	if id == "" {
		return nil
	}
	const mostListed = 1000
	top := q.tenant.department(id)
	tree := build(`WITH RECURSIVE below(who) AS (
		SELECT who FROM {departments} WHERE parent = ?
		UNION SELECT d.who FROM below JOIN {departments} d ON d.parent = below.who
	) SELECT who FROM below UNION SELECT CAST(? AS TEXT)`, top, top)
	listed, err := column[string](q.session, build("? ?", tree, limit(mostListed+1)))
	if len(listed) <= mostListed {
		tree = build("?", listed)
	}
	q.requireIndexed(build("i.department IS NOT NULL AND i.department IN (?)", tree))
	return err
}

// Zone is the time zone of a search.
func Zone(search api.Search) (*time.Location, error) {
	zone, err := schedule.Zone(search.TimeZone)
	if err != nil {
		return nil, api.InvalidRequest.Errorf("timeZone is %.80q; write an IANA name, such as Asia/Shanghai", search.TimeZone)
	}
	return zone, nil
}

// parseMoment reads a time, or a date, and gives the first and the last instant that it stands for.
func parseMoment(text string, zone *time.Location) (first, last time.Time, ok bool) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return midnight(day, zone), midnight(day.AddDate(0, 0, 1), zone).Add(-1), true
	}
	// The plus of a zone offset arrives as a space unless it was escaped.
	at, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "+", 1))
	return at, at, err == nil
}

// midnight is when a day begins, also where a change of the clocks skips 00:00.
func midnight(day time.Time, zone *time.Location) time.Time {
	at := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if _, change := at.ZoneBounds(); at.Day() != day.Day() && !change.IsZero() {
		return change
	}
	return at
}

func (q *selection) requireStarted(search api.Search, zone *time.Location) error {
	if search.From == "" && search.To == "" {
		return nil
	}
	from, err := boundOf("from", search.From, zone, math.MinInt64)
	if err != nil {
		return err
	}
	to, err := boundOf("to", search.To, zone, math.MaxInt64)
	if err != nil {
		return err
	}
	var least, greatest int64
	err = q.query(build(
		`SELECT coalesce(min(first_ord), 0), coalesce(max(last_ord), 0) FROM {days} WHERE tenant = ? AND day BETWEEN ? AND ?`,
		string(q.tenant), from/dayMicroseconds, to/dayMicroseconds), []any{&least, &greatest}, nil)
	q.span = []SQL{build("i.ord BETWEEN ? AND ?", least, greatest)}
	if q.ofItems {
		q.require(build("t.ord > ?", least))
	}
	within := build("i.started >= ? AND i.started < ?", from, to)
	q.require(within)
	q.sets = append(q.sets, set{
		of: instanceOrd, source: build("SELECT i.ord FROM {instances} i WHERE i.tenant = ? AND ?", string(q.tenant), within),
	})
	return err
}

func boundOf(parameter, text string, zone *time.Location, unbounded int64) (int64, error) {
	if text == "" {
		return unbounded, nil
	}
	at, _, ok := parseMoment(text, zone)
	if !ok {
		return 0, api.InvalidRequest.Errorf("%s is %.80q; write a date such as 2030-01-31, or an RFC 3339 time", parameter,
			text)
	}
	return at.Add(time.Microsecond - 1).UnixMicro(), nil
}

const mostWords = 32

func (q *selection) requireWords(text string) error {
	words := values.Union(nil, strings.Fields(fold(text)))
	if len(words) > mostWords {
		return api.InvalidRequest.Errorf("q has %d words; search for at most %d", len(words), mostWords)
	}
	for _, word := range words {
		q.walksFar = true
		q.require(build(`(instr(i.words, ?) > 0 OR i.has_secrets = 1 AND EXISTS (
			SELECT 1 FROM {secrets} s WHERE s.instance = i.ord AND instr(s.words, ?) > 0 AND ?))`,
			[]byte(word), []byte(word), q.sees("s")))
	}
	return nil
}
