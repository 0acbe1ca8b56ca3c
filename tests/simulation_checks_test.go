package tests_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// findings are what is wrong after a run.
type findings []string

func (f *findings) add(format string, args ...any) { *f = append(*f, fmt.Sprintf(format, args...)) }

func (s *officeSimulation) check() (found findings) {
	n := s.Nodes[0]
	defer func() {
		if cause := recover(); cause != nil {
			found.add("a query failed: %v", cause)
		}
	}()
	if s.stuck.Load() {
		found.add("stuck: a command got no answer, however often it was sent")
	}
	live := answersOf(n)
	erased := s.checkLog(live.Events, &found)
	checkListsAgainstStreams(n, s.node(1), []string{"ana", "bo", "dan"}, &found)
	s.checkUnmarked(live.Events, erased, &found)
	s.checkFiles(erased, &found)
	s.checkNotices(live.Instances, &found)
	if verdict := Must(n.Verify(s.T.Context(), nil)); !verdict.OK {
		found.add("broken chain: %s", verdict.Fault)
	}
	Must(n.Rebuild(s.T.Context()))
	if rebuilt := answersOf(n); !reflect.DeepEqual(live, rebuilt) {
		found.add("views differ once rebuilt:\n%s", cmp.Diff(live, rebuilt))
	}
	s.checkInstances(live, &found) // It leases jobs, so it comes last.
	return found
}

// onceOnly names what an event does, if that may be done only once.
func onceOnly(e api.Event) string {
	var data struct {
		Name, Comment, Text, Reason, ChildID string
		Visit                                int
		DefinitionIDs                        []string
		Variables                            struct{ Ref string }
		Cause, Trigger                       json.RawMessage
	}
	if e.Erased || json.Unmarshal(e.Data, &data) != nil {
		return ""
	}
	switch {
	case e.Type == "InstanceStarted" && data.Trigger != nil:
		return "the tick " + string(data.Trigger)
	case e.Type == "InstanceStarted" && strings.HasPrefix(data.Name, "mark-"):
		return data.Name
	case e.Type == "WorkItemFinished", e.Type == "CommentAdded", e.Type == "InstanceMoved":
		return data.Comment + data.Text + data.Reason
	case e.Type == "InstanceCancelled" && e.CausationID == "":
		return data.Comment
	case e.Type == "DelegationMade":
		return data.DefinitionIDs[1] // They are sorted.
	case e.Type == "JobCompleted", e.Type == "MessageReceived":
		return data.Variables.Ref
	case e.Type == "ChildEnded":
		return "the report of " + data.ChildID
	case e.Type == "TimerFired":
		return fmt.Sprint("the timer of ", e.Stream, " ", data.Visit)
	case e.Type == "DraftSaved" && data.Cause != nil:
		return "the cascade of " + string(data.Cause)
	}
	return ""
}

// checkLog gives the instances that have been erased.
func (s *officeSimulation) checkLog(all []api.Event, found *findings) (erased map[string]bool) {
	counts, published, erased, ticks := map[string]int{}, map[string]bool{}, map[string]bool{}, 0
	for _, e := range slices.Backward(all) {
		id := e.Stream[strings.LastIndex(e.Stream, "/")+1:]
		if erased[id] && !e.Erased && e.Type != "InstanceErased" {
			found.add("not erased: %s in %s", e.Type, id)
		}
		erased[id] = erased[id] || e.Type == "InstanceErased"
	}
	for _, e := range all {
		what := onceOnly(e)
		counts[what]++
		if what != "" && counts[what] == 2 {
			found.add("twice: %s", what)
		}
		if strings.HasPrefix(what, "the tick") {
			ticks++
		}
		if e.Type == "Published" && published[e.Stream] {
			found.add("two published versions in %s", e.Stream)
		}
		if e.Type == "Published" || strings.HasSuffix(e.Type, "Retracted") {
			published[e.Stream] = e.Type == "Published"
		}
	}
	for mark, id := range s.acknowledged {
		if counts[mark] == 0 && !erased[id] {
			found.add("lost: %s in %s", mark, id)
		}
	}
	if ticks == 0 {
		found.add("lost: the schedule has started nothing")
	}
	return erased
}

// checkUnmarked looks for the effects of migrations, erasures and handovers. A repeat of one finds nothing to do.
func (s *officeSimulation) checkUnmarked(all []api.Event, erased map[string]bool, found *findings) {
	for _, answer := range s.migrated {
		then, err := s.node(1).InstanceAt(s.T.Context(), answer.ID, api.Moment{Revision: &answer.Revision})
		if !errors.Is(err, api.NotFound) && !erased[answer.ID] && (err != nil || then.VersionID != answer.VersionID) {
			found.add("lost: the migration of %s: %v", answer.ID, err)
		}
	}
	for _, id := range s.erasedIDs {
		if !erased[id] {
			found.add("lost: the erasure of %s", id)
		}
	}
	handedOver := 0
	for _, e := range all {
		var data struct{ Items []int }
		if e.Type == "WorkItemsHandedOver" {
			_ = json.Unmarshal(e.Data, &data) // Of an erased one, it is known only that it had some.
			handedOver += max(1, len(data.Items))
		}
	}
	if answered := int(s.handedOver.Load()); handedOver < answered {
		found.add("lost: %d items were handed over, and the log has %d", answered, handedOver)
	}
}

func (s *officeSimulation) checkInstances(live answers, found *findings) {
	n, ctx := s.node(1), s.T.Context()
	for _, version := range live.Definitions {
		if flags := n.Flags(version.DefinitionID); strings.Count(flags, "L") != 1 || strings.Count(flags, "P") > 1 {
			found.add("%s has the versions %s", version.DefinitionID, flags)
		}
	}
	offered := map[string]bool{}
	for _, kind := range []string{"do", "undo"} {
		for _, job := range Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: kind, Max: 1000, Lease: "1h"})) {
			offered[job.InstanceID+kind] = true
		}
	}
	for _, listed := range live.Instances {
		run := Must(n.Instance(ctx, listed.ID))
		if Failure(n.Version(ctx, run.VersionID)) != nil {
			found.add("orphan: %s outlives its version", run.ID)
		}
		if parent, err := n.Instance(ctx, run.ParentID); run.ParentID != "" &&
			(err != nil || run.EndedAt == nil && !slices.Contains(parent.Active, "call-leaf")) {
			found.add("orphan: %s outlives its call", run.ID)
		}
		running := func(child api.Instance) bool { return child.ParentID == run.ID && child.EndedAt == nil }
		waits := func(node string) bool { return slices.Contains(run.Active, node) }
		if waits("t") || waits("call-leaf") && !slices.ContainsFunc(live.Instances, running) ||
			waits("job") && !offered[run.ID+"do"] || len(run.Undoing) > 0 && !offered[run.ID+"undo"] {
			found.add("stranded: %s waits at %v, and has %v to undo", run.ID, run.Active, run.Undoing)
		}
	}
}

func (s *officeSimulation) checkFiles(erased map[string]bool, found *findings) {
	for mark, fileID := range s.files {
		id, n := s.acknowledged[mark], s.node(2)
		if id == "" {
			continue
		}
		file, err := n.OpenStoredFile(s.T.Context(), fileID)
		if erased[id] != (err != nil) && (erased[id] || Failure(n.Instance(s.T.Context(), id)) == nil) {
			found.add("lost or not erased: the file of %s gives %v", mark, err)
		}
		if err == nil && string(Must(io.ReadAll(file.Content))) != mark {
			found.add("lost: the file of %s has changed", mark)
		}
	}
}

func (s *officeSimulation) checkNotices(runs []api.Instance, found *findings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := map[string]int{}
	for id, bodies := range s.heard {
		var notice api.Notice
		OK(s.T, json.Unmarshal([]byte(bodies[0]), &notice))
		ids[notice.Data.InstanceID]++
		if len(slices.Compact(slices.Clone(bodies))) > 1 {
			found.add("the notice %s has changed: %q", id, bodies)
		}
	}
	for _, run := range runs {
		if isNews := run.ImportedFrom == ""; isNews && ids[run.ID] != 1 || !isNews && ids[run.ID] != 0 {
			found.add("unheard or twice: the start of %s has %d notices", run.ID, ids[run.ID])
		}
	}
}
