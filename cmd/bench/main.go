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
	"slices"
	"time"
)

// trial is one measurement. Each runs in a process of its own, so that none inherits another's heap or goroutines.
type trial struct {
	Subject  string
	Clients  int
	Duration time.Duration
	// Dir is a scratch folder, which may hold what an earlier trial left.
	Dir             string
	Postgres, Redis string
	// Count is how many open instances to add.
	Count int
}

// outcome is what a trial measured.
type outcome struct {
	PerSecond float64
	P99       time.Duration
	// Ready is how long the engine took from opening to being ready.
	Ready   time.Duration
	PeakMiB int
}

var subjects = map[string]func(trial) (outcome, error){
	"flowledger":      embedded,
	"flowledger-http": overHTTP,
	"empty-http":      overHTTP,
	"go-workflows":    goWorkflows,
	"dbos":            durableDBOS,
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
	flag.IntVar(&p.open, "open", 1_000_000, "open instances for the rows on scale; 0 leaves them out")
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
	result, err := run(t)
	check(err)
	result.PeakMiB = peakMiB()
	check(json.NewEncoder(os.Stdout).Encode(result))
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
	encoded, err := json.Marshal(t)
	check(err)
	command := exec.Command(self)
	command.Env, command.Stderr = append(os.Environ(), trialVariable+"="+string(encoded)), os.Stderr
	return command
}

func scratch() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "flowledger-bench-")
	check(err)
	return dir, func() { _ = os.RemoveAll(dir) }
}

func (t trial) once() (result outcome) {
	if t.Dir == "" {
		var remove func()
		t.Dir, remove = scratch()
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
		slices.SortFunc(all, func(a, b outcome) int { return cmp.Compare(a.Ready, b.Ready) })
		ready, peak := all[rounds/2].Ready, slices.MaxFunc(all,
			func(a, b outcome) int { return a.PeakMiB - b.PeakMiB }).PeakMiB
		slices.SortFunc(all, func(a, b outcome) int { return cmp.Compare(a.PerSecond, b.PerSecond) })
		middle[i] = outcome{PerSecond: all[rounds/2].PerSecond, P99: all[rounds/2].P99, Ready: ready, PeakMiB: peak}
	}
	return middle
}

// peakMiB is the most memory that this process has held, or 0 where the system does not say.
func peakMiB() (mebibytes int) {
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := bytes.Cut(status, []byte("VmHWM:"))
	_, _ = fmt.Sscan(string(peak), &mebibytes)
	return mebibytes >> 10
}
