// Package changes wakes requests that wait for jobs or for instances to change, as the feed brings the events.
package changes

import (
	"hash/maphash"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/signal"
)

// Signals are shared by names that hash alike, which costs only a needless look.
type Signals struct {
	seed            maphash.Seed
	jobs, instances [buckets]signal.Signal
}

const buckets = 256

// NewSignals makes signals that nobody waits for yet.
func NewSignals() *Signals { return &Signals{seed: maphash.MakeSeed()} }

// Jobs is notified when a tenant's jobs of a type change; that for no type, when any may have.
func (s *Signals) Jobs(tenant, jobType string) *signal.Signal {
	return &s.jobs[(maphash.String(s.seed, tenant)+maphash.String(s.seed, jobType))%buckets]
}

// Instances is notified when an instance of a tenant changes.
func (s *Signals) Instances(tenant string) *signal.Signal {
	return &s.instances[maphash.String(s.seed, tenant)%buckets]
}

// Observe notifies those whom some events concern.
func (s *Signals) Observe(batch []events.Event) {
	for i := range batch {
		e := &batch[i]
		switch f := e.Fact.(type) {
		case *events.JobOffered:
			s.Jobs(e.Stream.Tenant(), f.Type).Notify()
		case *events.JobActivated:
			s.Jobs(e.Stream.Tenant(), f.Type).Notify()
		case *events.JobFailed:
			s.Jobs(e.Stream.Tenant(), f.Type).Notify()
		case *events.InstanceResumed:
			s.Jobs(e.Stream.Tenant(), "").Notify()
		case *events.UndoOwed:
			if f.Cause == events.UndoForEnd { // It lifts a suspension, which may have held an undo's job.
				s.Jobs(e.Stream.Tenant(), "").Notify()
			}
		}
		if !e.Last {
			continue
		}
		if tenant, kind, _ := e.Stream.Parts(); kind == events.KindInstance {
			s.Instances(tenant).Notify()
		}
	}
}
