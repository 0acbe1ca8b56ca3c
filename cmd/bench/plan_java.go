package main

import (
	"fmt"
	"time"
)

// onPostgres gives a trial for Flowledger, Activiti and Flowable, in that order.
func (p plan) onPostgres(of task, clients int) (trials []trial) {
	for _, subject := range []string{"flowledger", "activiti7", "flowable7"} {
		t := p.trial(subject, clients)
		t.Task, t.Postgres, t.Redis, t.Pool, t.Fresh = of, p.postgres, p.redis, p.pool, true
		trials = append(trials, t)
	}
	return trials
}

// prepared is onPostgres with a database for each that lasts, and that another trial has been run on.
func (p plan) prepared(of task, prepare func(trial) trial) (trials []trial, remove func()) {
	trials = p.onPostgres(of, 1)
	removals := make([]func(), len(trials))
	for i := range trials {
		trials[i].Fresh = false
		trials[i].Postgres, removals[i] = scratchDatabase(p.postgres)
		prepare(trials[i]).once()
		execute(trials[i].Postgres, "VACUUM ANALYZE")
	}
	return trials, func() {
		for _, remove := range removals {
			remove()
		}
	}
}

// warmed gives each peer one trial as long as all of ours together, since warming it up takes far longer.
func (p plan) warmed(trials []trial) []outcome {
	found := medians(p.rounds, trials[0])
	for _, peer := range trials[1:] {
		peer.Duration *= time.Duration(p.rounds)
		found = append(found, peer.once())
	}
	return found
}

func (p plan) againstJava() {
	found := p.warmed(p.onPostgres("", 64))
	fmt.Printf("| On PostgreSQL, 64 at a time | %s | Activiti %s; Flowable %s | %.1f times |\n", found[0], found[1],
		found[2], found[0].PerSecond/max(found[1].PerSecond, found[2].PerSecond))
}

// inboxAgainstJava gives the peers only the open requests. Their inbox reads no table that holds finished ones.
func (p plan) inboxAgainstJava() {
	trials, remove := p.prepared(readInbox, func(t trial) trial {
		t.Task, t.Clients, t.Count, t.Finished = fillInboxes, 64, p.open/50, p.open-p.open/50
		return t
	})
	defer remove()
	found := p.warmed(trials)
	fmt.Printf("| An inbox page and its count, with %d requests | %.1f ms | Activiti %.1f ms; Flowable %.1f ms | "+
		"%.1f times |\n", p.open, 1000/found[0].PerSecond, 1000/found[1].PerSecond, 1000/found[2].PerSecond,
		found[0].PerSecond/max(found[1].PerSecond, found[2].PerSecond))
}

func (p plan) idleAgainstJava() {
	trials, remove := p.prepared(idle, func(t trial) trial { return t })
	defer remove()
	found := medians(p.rounds, trials...)
	ready := func(i int) time.Duration { return found[i].Ready.Round(time.Millisecond) }
	fmt.Printf("| From start to ready | %s | Activiti %s; Flowable %s | %.2f |\n", ready(0), ready(1), ready(2),
		float64(ready(0))/float64(min(ready(1), ready(2))))
	memory := func(measure string, ours, activiti, flowable int) {
		fmt.Printf("| %s | %d MiB | Activiti %d MiB; Flowable %d MiB | %.2f |\n", measure, ours, activiti, flowable,
			float64(ours)/float64(min(activiti, flowable)))
	}
	memory("Memory when idle", found[0].IdleMiB, found[1].IdleMiB, found[2].IdleMiB)
	memory("The same without mapped files", found[0].OwnMiB, found[1].OwnMiB, found[2].OwnMiB)
}
