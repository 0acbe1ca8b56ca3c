// Package activiti reads the database of Activiti 5, 6 or 7 or of Flowable, and says where each of its instances
// stands in the model that its BPMN file has become.
package activiti

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Options say what to read.
type Options struct {
	// Address is the database's URL.
	Address string
	// Zone is that of the engine's JVM, in which it wrote its times.
	Zone *time.Location
	// Tenant is the engine's, and empty for what belongs to none.
	Tenant  string
	History bool
	// Drop names the variables to leave behind where they cannot be read.
	Drop []string
	// IDPrefix goes before the id of every instance.
	IDPrefix string
	// OnRow hears how many rows have been read so far.
	OnRow func(count int)
}

// Snapshot is a database as it was at one moment. Once it is taken, it is safe for concurrent use.
type Snapshot struct {
	// Engine is the name and major version of what wrote it.
	Engine string
	// Definitions are by key, and then oldest first.
	Definitions []Definition
	Users       []User
	// Roots counts the instances that no other has called.
	Roots int
	// LooseTasks are the ids of open tasks that belong to no process.
	LooseTasks []string
	// Strays counts, by what they are, things that belong to no instance which is read.
	Strays map[string]int

	options Options
	spool   *spool
}

// User is an account, without its password.
type User struct {
	ID, Name, Email string
	Groups          []string
}

// Take reads the database in one read-only transaction. The snapshot must be closed.
func Take(ctx context.Context, options Options) (*Snapshot, error) {
	spool, err := openSpool()
	if err != nil {
		return nil, err
	}
	s := &Snapshot{options: options, spool: spool, Strays: map[string]int{}}
	err = readDatabase(ctx, options.Address, func(db database) error {
		for _, read := range []func(context.Context, database) error{
			s.readEngine, s.readDefinitions, s.readUsers, s.readInstances, s.readWaits, s.readHistory,
		} {
			if err := read(ctx, db); err != nil {
				return err
			}
		}
		return spool.flush()
	})
	if err != nil {
		return nil, errors.Join(err, spool.close())
	}
	return s, nil
}

// Close removes its temporary files.
func (s *Snapshot) Close() error { return s.spool.close() }

// EachRoot visits the ids of the instances that no other has called, oldest first.
func (s *Snapshot) EachRoot(visit func(id string) error) error {
	return s.spool.each(rootsGroup, func(_ byte, data []byte) error { return visit(decode[call](data).Child) })
}

// WasRunning reports whether an instance, by the id that it has here, was running there.
func (s *Snapshot) WasRunning(id string) (found bool, err error) {
	own, isPrefixed := strings.CutPrefix(id, s.options.IDPrefix)
	err = s.spool.each(own, func(mark byte, _ []byte) error {
		found = found || isPrefixed && mark == executions.mark
		return nil
	})
	return found, err
}

func (s *Snapshot) readEngine(ctx context.Context, db database) error {
	name := "Activiti"
	if db.has["ACT_RU_ACTINST"] || db.has["ACT_ID_PRIV"] || db.has["ACT_RU_HISTORY_JOB"] {
		name = "Flowable"
	}
	s.Engine = name
	return eachRow(ctx, db, properties, func(p property) error {
		if major, _, _ := strings.Cut(p.Value, "."); p.Name == "schema.version" {
			s.Engine = name + " " + major
		}
		return nil
	})
}

func (s *Snapshot) readDefinitions(ctx context.Context, db database) error {
	err := eachRow(ctx, db, definitions, func(d Definition) error {
		if d.Tenant == s.options.Tenant {
			s.Definitions = append(s.Definitions, d)
		} else {
			s.Strays["versions of the tenant "+cmp.Or(d.Tenant, "that has no name")]++
		}
		return nil
	})
	slices.SortFunc(s.Definitions, func(a, b Definition) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), a.Number()-b.Number(), cmp.Compare(a.ID, b.ID))
	})
	return cmp.Or(err, eachRow(ctx, db, overrides, func(o override) error {
		if o.Content != "" {
			s.Strays["changes that DynamicBpmnService made to a version"]++
		}
		return nil
	}))
}

func (s *Snapshot) readUsers(ctx context.Context, db database) error {
	groups := map[string][]string{}
	err := eachRow(ctx, db, memberships, func(m membership) error {
		groups[m.User] = append(groups[m.User], m.Group)
		return nil
	})
	if err != nil {
		return err
	}
	return eachRow(ctx, db, users, func(u user) error {
		if u.Tenant == "" || u.Tenant == s.options.Tenant {
			s.Users = append(s.Users, User{u.ID, u.name(), u.Email, groups[u.ID]})
		}
		return nil
	})
}

// name writes a Chinese one as it is written: the family name first, with no space.
func (u user) name() string {
	isOther := func(r rune) bool { return !unicode.Is(unicode.Han, r) }
	if !strings.ContainsFunc(u.Last+u.First, isOther) {
		return cmp.Or(u.Display, u.Last+u.First)
	}
	return cmp.Or(u.Display, strings.TrimSpace(u.First+" "+u.Last))
}

// copyTable spools each row with the instance that it belongs to, if it gives one.
func copyTable[Row any](ctx context.Context, s *Snapshot, db database, t table, instance func(Row) string) error {
	return eachRow(ctx, db, t, func(row Row) error { return keep(s, instance(row), t, row) })
}

func keep[Row any](s *Snapshot, instance string, t table, row Row) error {
	if instance == "" {
		return nil
	}
	s.options.OnRow(int(s.spool.count))
	return put(s.spool, instance, t, "", row)
}

func (s *Snapshot) addRoot(id, tenant string, startedAt wallTime) error {
	if tenant != s.options.Tenant {
		s.Strays["instances of the tenant "+cmp.Or(tenant, "that has no name")]++
		return nil
	}
	s.Roots++
	order := startedAt.in(time.UTC).Format("20060102150405.000000")
	return put(s.spool, rootsGroup, calls, order, call{Child: id})
}

func (s *Snapshot) readInstances(ctx context.Context, db database) error {
	return eachRow(ctx, db, executions, func(e execution) (err error) {
		if e.Parent == "" && e.Caller == "" {
			err = s.addRoot(e.ID, e.Tenant, cmp.Or(e.StartedAt, e.PastStartedAt))
		} else if e.Parent == "" {
			err = keep(s, e.Caller, calls, call{e.CalledBy, e.ID})
		}
		return cmp.Or(err, keep(s, e.Instance, executions, e))
	})
}

func (s *Snapshot) readWaits(ctx context.Context, db database) error {
	ofTask := func(t task) string {
		instance := cmp.Or(t.Instance, t.Above)
		if instance == "" && t.Tenant == s.options.Tenant {
			s.LooseTasks = append(s.LooseTasks, t.ID)
		}
		return instance
	}
	ofJob := func(j job) string {
		if j.Instance == "" && j.Handler != "timer-start-event" {
			s.Strays["jobs of the kind "+j.Handler+" that belong to no process"]++
		}
		return j.Instance
	}
	return cmp.Or(copyTable(ctx, s, db, tasks, ofTask), copyTable(ctx, s, db, jobs, ofJob),
		copyTable(ctx, s, db, links, func(l link) string { return cmp.Or(l.TaskInstance, l.Instance) }),
		copyTable(ctx, s, db, variables, func(v variable) string { return v.Instance }),
		copyTable(ctx, s, db, subscriptions, func(s subscription) string { return s.Instance }),
		copyTable(ctx, s, db, attachments, func(a attachment) string { return cmp.Or(a.Instance, a.TaskInstance) }))
}

func (s *Snapshot) readHistory(ctx context.Context, db database) error {
	if !s.options.History {
		return nil
	}
	if !db.has["ACT_HI_PROCINST"] {
		return errors.New("the database has no history tables that this user may read; leave out --history")
	}
	ofComment := func(c comment) string {
		if c.Type == "event" { // The engine's own note, of a claim for example.
			return ""
		}
		return cmp.Or(c.Instance, c.TaskInstance)
	}
	return cmp.Or(eachRow(ctx, db, pastInstances, s.keepFinished),
		copyTable(ctx, s, db, pastSteps, func(step pastStep) string { return step.Instance }),
		copyTable(ctx, s, db, pastVariables, func(v variable) string { return v.Instance }),
		copyTable(ctx, s, db, comments, ofComment))
}

func (s *Snapshot) keepFinished(past pastInstance) error {
	switch {
	case past.EndedAt == "":
		return nil
	case past.Caller == "":
		return cmp.Or(s.addRoot(past.ID, past.Tenant, past.StartedAt), keep(s, past.ID, pastInstances, past))
	}
	return cmp.Or(keep(s, past.Caller, calls, call{Child: past.ID}), keep(s, past.ID, pastInstances, past))
}
