package main

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// plan is the rows of the table.
type plan struct {
	duration           time.Duration
	rounds, open, pool int
	postgres, redis    string
	release, only      string
}

const settings = `Every engine syncs to disk before it answers.
Flowledger hashes each event, and its time includes its views catching up.
go-workflows v1.2.0: SQLite, synchronous=FULL, two pollers every 1 ms (its default is 200 ms).
DBOS v1.9.0: SQLite with synchronous=FULL (its default does not sync) on one connection, or PostgreSQL;
results polled every 1 ms.
Activiti 7.1.0.M6 and Flowable 7.0.1: embedded, with HikariCP and their default history, in one long trial after 100 s
of warming up.
`

func (p plan) run() {
	fmt.Printf("Leave requests a second on %d cores, median of %d trials of %s.\n%s\n", runtime.NumCPU(), p.rounds,
		p.duration, settings)
	fmt.Println("| Measure | Flowledger | Against | Ratio |\n|---|---|---|---|")
	only, err := regexp.Compile(p.only)
	check(err)
	for _, row := range p.rows() {
		if row.isPossible && only.MatchString(row.name) {
			row.measure()
		}
	}
}

type row struct {
	name       string
	isPossible bool
	measure    func()
}

func (p plan) rows() []row {
	isShared := p.postgres != "" && p.redis != ""
	hasJava := isShared && javaLibraries("") != ""
	return []row{
		{"java", hasJava, p.againstJava},
		{"inbox", hasJava && p.open > 0, p.inboxAgainstJava},
		{"idle", hasJava, p.idleAgainstJava},
		{"release", p.release != "", p.againstARelease},
		{"http", true, p.againstAnEmptyHandler},
		{"rebuild", true, p.rebuildAgainstWriting},
		{"libraries", true, func() { p.againstPeers(64); p.againstPeers(1) }},
		{"dbos", isShared, p.onSharedStores},
		{"scale", p.open > 0, p.atScale},
	}
}

func (p plan) names() string {
	var names []string
	for _, row := range p.rows() {
		names = append(names, row.name)
	}
	return strings.Join(names, ", ")
}

func (p plan) trial(subject string, clients int) trial {
	return trial{Subject: subject, Clients: clients, Duration: p.duration}
}

func (o outcome) String() string {
	return fmt.Sprintf("%.0f/s, p99 %s", o.PerSecond, o.P99.Round(100*time.Microsecond))
}

func (p plan) againstPeers(clients int) {
	trials := []trial{p.trial("flowledger", clients), p.trial("go-workflows", clients), p.trial("dbos", clients)}
	if p.postgres != "" {
		trials = append(trials, trials[2])
		trials[3].Postgres, trials[3].Fresh = p.postgres, true
	}
	found := medians(p.rounds, trials...)
	against := fmt.Sprintf("go-workflows %.0f/s, DBOS on SQLite %.0f/s", found[1].PerSecond, found[2].PerSecond)
	fastest := max(found[1].PerSecond, found[2].PerSecond)
	if p.postgres != "" {
		against += fmt.Sprintf(", on PostgreSQL %.0f/s", found[3].PerSecond)
		fastest = max(fastest, found[3].PerSecond)
	}
	fmt.Printf("| In-process, %d at a time | %s | %s | %.1f times |\n", clients, found[0], against,
		found[0].PerSecond/fastest)
}

func (p plan) againstAnEmptyHandler() {
	found := medians(p.rounds, p.trial("flowledger-http", 64), p.trial("empty-http", 64))
	fmt.Printf("| Over HTTP, 64 at a time | %s | an empty handler, %.0f/s | %.0f%% |\n", found[0], found[1].PerSecond,
		100*found[0].PerSecond/found[1].PerSecond)
}

func (p plan) againstARelease() {
	program, remove := buildRelease(p.release)
	defer remove()
	ours, older := p.trial("flowledger", 64), p.trial("flowledger", 64)
	older.Program = program
	found := medians(p.rounds, ours, older)
	fmt.Printf("| In-process, 64 at a time | %s | %s, %.0f/s | %.0f%% |\n", found[0], p.release, found[1].PerSecond,
		100*found[0].PerSecond/found[1].PerSecond)
}

func (p plan) rebuildAgainstWriting() {
	t, all := p.trial("flowledger", 64), make([]outcome, p.rounds)
	t.Task, t.Finished = rebuild, 100_000
	for i := range all {
		all[i] = t.once()
	}
	ratio := func(o outcome) float64 { return float64(o.Writing) / float64(o.Rebuilding) }
	found := median(all, ratio)
	fmt.Printf("| Rebuilding the views and the index of %d requests | %.1f s | writing them, %.1f s | %.1f times |\n",
		t.Finished, found.Rebuilding.Seconds(), found.Writing.Seconds(), ratio(found))
}

func (p plan) onSharedStores() {
	ours, theirs := p.trial("flowledger", 64), p.trial("dbos", 64)
	ours.Postgres, ours.Redis, theirs.Postgres = p.postgres, p.redis, p.postgres
	ours.Fresh, theirs.Fresh = true, true
	found := medians(p.rounds, ours, theirs)
	fmt.Printf("| PostgreSQL and Redis, 64 at a time | %s | DBOS on that PostgreSQL, %.0f/s | %.1f times |\n", found[0],
		found[1].PerSecond, found[0].PerSecond/found[1].PerSecond)
}

func (p plan) atScale() {
	filled := func(count int) (trial, outcome, func()) {
		dir, remove := scratch()
		filling := trial{Subject: "fill", Dir: dir, Count: count}.once()
		return trial{Subject: "fill", Dir: dir}, filling, remove
	}
	small, _, removeSmall := filled(p.open / 10)
	defer removeSmall()
	large, filling, removeLarge := filled(p.open)
	defer removeLarge()
	ready := medians(2*p.rounds+1, large, small)

	full := p.trial("flowledger", 64)
	full.Dir = large.Dir
	found := medians(p.rounds, full, p.trial("flowledger", 64))
	fmt.Printf("| With %d open instances | %s, at most %d MiB | an empty store, %.0f/s | %.0f%% |\n",
		p.open, found[0], max(found[0].PeakMiB, filling.PeakMiB), found[1].PerSecond,
		100*found[0].PerSecond/found[1].PerSecond)
	fmt.Printf("| From start to ready with %d | %s | with %d, %s | %.1f times |\n",
		p.open, ready[0].Ready.Round(100*time.Microsecond), p.open/10, ready[1].Ready.Round(100*time.Microsecond),
		float64(ready[0].Ready)/float64(ready[1].Ready))
}
