// Command bench runs one workload through Flowledger and its peers, and prints
// the ratios. The workload is a leave request: start, approve, approve, each
// acknowledged only once it is on disk. Scratch data goes under $TMPDIR.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"
	"time"
)

// trial is one measurement. Each runs in a process of its own, so that none inherits another's heap or goroutines.
type trial struct {
	Subject  string
	Task     task
	Clients  int
	Duration time.Duration
	// Dir is a scratch folder, which may hold what an earlier trial left.
	Dir             string
	Postgres, Redis string
	// Fresh gives the trial a database of its own on that PostgreSQL, and Pool is a JVM's number of connections to it.
	Fresh bool
	Pool  int
	// Count is how many open requests to add, and Finished how many finished ones.
	Count, Finished int
	// Program runs it in place of this one. Spawned is when its process was asked for.
	Program string
	Spawned time.Time
}

// task is what a trial measures. The zero task is finished requests a second.
type task string

const (
	// idle starts the engine and waits.
	idle task = "idle"
	// fillInboxes adds requests for the managers, and readInbox reads a page of one's and its count.
	fillInboxes task = "fill"
	readInbox   task = "inbox"
	// rebuild writes some requests, and then builds the views and the index again.
	rebuild task = "rebuild"
)

// outcome is what a trial measured.
type outcome struct {
	PerSecond float64
	P99       time.Duration
	// Ready is how long the engine took from opening to being ready.
	Ready time.Duration
	// IdleMiB is resident, and OwnMiB the part of it that is no copy of a file, such as the program.
	PeakMiB, IdleMiB, OwnMiB int
	// Writing is how long it took to write what Rebuilding took to read.
	Writing, Rebuilding time.Duration
}

var subjects = map[string]func(trial) (outcome, error){
	"flowledger":      embedded,
	"flowledger-http": overHTTP,
	"empty-http":      overHTTP,
	"go-workflows":    goWorkflows,
	"dbos":            durableDBOS,
	"activiti7":       onJava,
	"flowable7":       onJava,
	"fill":            fill,
}

const trialVariable = "BENCH_TRIAL"

func main() {
	log.SetFlags(0)
	if encoded := os.Getenv(trialVariable); encoded != "" {
		runChild(encoded)
		return
	}
	var p plan
	flag.DurationVar(&p.duration, "duration", 5*time.Second,
		"how long each trial is measured, after a second of warming up")
	flag.IntVar(&p.rounds, "rounds", 3, "how many trials each figure is the median of")
	flag.StringVar(&p.postgres, "postgres", "",
		"URL of a scratch PostgreSQL database; with -redis it adds the rows for shared stores")
	flag.StringVar(&p.redis, "redis", "", "URL of a scratch Redis")
	flag.IntVar(&p.open, "open", 1_000_000, "requests for the rows on scale and on the inbox; 0 leaves them out")
	flag.IntVar(&p.pool, "pool", 4, "connections for Activiti and Flowable")
	flag.StringVar(&p.release, "release", "5db470a", "the commit to compare with; the default is 0.1.0")
	flag.StringVar(&p.only, "only", "", "a pattern for the names of the rows to measure: "+p.names())
	flag.Parse()
	p.run()
}

func runChild(encoded string) {
	var t trial
	check(json.Unmarshal([]byte(encoded), &t))
	run := subjects[t.Subject]
	if os.Getenv(serveVariable) != "" {
		run = serve
	}
	stopProfile := profile()
	result, err := run(t)
	stopProfile()
	check(err)
	result.PeakMiB = memoryMiB("VmHWM:")
	check(json.NewEncoder(os.Stdout).Encode(result))
}

// profile writes a CPU profile of the trial, if $BENCH_PROFILE names a folder for it.
func profile() (stop func()) {
	folder := os.Getenv("BENCH_PROFILE")
	if folder == "" {
		return func() {}
	}
	file, err := os.CreateTemp(folder, "*.pprof")
	check(err)
	check(pprof.StartCPUProfile(file))
	return pprof.StopCPUProfile
}

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

// child is this program again, for one trial.
func child(t trial) *exec.Cmd {
	self, err := os.Executable()
	check(err)
	t.Spawned = time.Now()
	encoded, err := json.Marshal(t)
	check(err)
	command := exec.Command(cmp.Or(t.Program, self))
	command.Env, command.Stderr = append(os.Environ(), trialVariable+"="+string(encoded)), os.Stderr
	return command
}

func (t trial) once() (result outcome) {
	if t.Dir == "" {
		var remove func()
		t.Dir, remove = scratch()
		defer remove()
	}
	if t.Fresh {
		var remove func()
		t.Postgres, remove = scratchDatabase(t.Postgres)
		defer remove()
	}
	output, err := child(t).Output()
	check(err)
	check(json.Unmarshal(output, &result))
	return result
}

// medians runs the trials in turn, several times over, so that a noisy minute hits them alike.
func medians(rounds int, trials ...trial) []outcome {
	results := make([][]outcome, len(trials))
	for range rounds {
		for i, t := range trials {
			results[i] = append(results[i], t.once())
		}
	}
	middle := make([]outcome, len(trials))
	for i, all := range results {
		middle[i] = median(all, func(o outcome) float64 { return o.PerSecond })
		middle[i].Ready = median(all, func(o outcome) time.Duration { return o.Ready }).Ready
		middle[i].IdleMiB = median(all, func(o outcome) int { return o.IdleMiB }).IdleMiB
		middle[i].OwnMiB = median(all, func(o outcome) int { return o.OwnMiB }).OwnMiB
		middle[i].PeakMiB = slices.MaxFunc(all, func(a, b outcome) int { return a.PeakMiB - b.PeakMiB }).PeakMiB
	}
	return middle
}

func median[T cmp.Ordered](all []outcome, by func(outcome) T) outcome {
	return slices.SortedFunc(slices.Values(all), func(a, b outcome) int { return cmp.Compare(by(a), by(b)) })[len(all)/2]
}

// memoryMiB is one of Linux's figures for this process, or 0 on another system.
func memoryMiB(figure string) (mebibytes int) {
	status, _ := os.ReadFile("/proc/self/status")
	_, value, _ := bytes.Cut(status, []byte(figure))
	_, _ = fmt.Sscan(string(value), &mebibytes)
	return mebibytes >> 10
}
