package main

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// request is what every engine is given to carry.
type request struct {
	Employee string `json:"employee"`
	From     string `json:"from"`
	To       string `json:"to"`
	Reason   string `json:"reason"`
	Days     int    `json:"days"`
}

var (
	leave     = request{Employee: "e-2077", From: "2026-03-02", To: "2026-03-06", Reason: "moving house", Days: 5}
	approvers = [...]string{"manager", "hr"}
)

const warmUp = time.Second

// load runs requests from each client, one after another, and counts those that end
// within the trial's time. The time that catchUp takes afterwards is added to it.
func load(t trial, one, catchUp func() error) (outcome, error) {
	begins := time.Now().Add(warmUp)
	ends := begins.Add(t.Duration)
	took, failures := make([][]time.Duration, t.Clients), make([]error, t.Clients)
	var clients sync.WaitGroup
	for c := range t.Clients {
		clients.Go(func() {
			for failures[c] == nil && time.Now().Before(ends) {
				began := time.Now()
				failures[c] = one()
				if now := time.Now(); now.After(begins) && now.Before(ends) {
					took[c] = append(took[c], now.Sub(began))
				}
			}
		})
	}
	clients.Wait()
	stopped := time.Now()
	if catchUp != nil {
		failures = append(failures, catchUp())
	}
	spent, all := t.Duration+time.Since(stopped), slices.Concat(took...)
	if len(all) == 0 {
		failures = append(failures, errors.New("no request ended in time"))
	}
	if err := errors.Join(failures...); err != nil {
		return outcome{}, err
	}
	slices.Sort(all)
	return outcome{PerSecond: float64(len(all)) / spent.Seconds(), P99: all[len(all)*99/100]}, nil
}

// repeat does something so many times, from several clients.
func repeat(clients, times int, one func(i int) error) error {
	failures := make([]error, clients)
	var running sync.WaitGroup
	var next atomic.Int64
	for c := range clients {
		running.Go(func() {
			for i := int(next.Add(1)); i <= times && failures[c] == nil; i = int(next.Add(1)) {
				failures[c] = one(i - 1)
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}
