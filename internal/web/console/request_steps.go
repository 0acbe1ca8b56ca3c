package console

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// step is a visit to a node, as the page and the print view both tell it.
type step struct {
	api.Visit
	Tone string
	// Verdict says how it ended, where its deeds do not.
	Verdict string
	Deeds   []deed
}

// deed is what someone did at a step, or is asked to.
type deed struct {
	// Person is an id. Without one, People names those who are asked.
	Person, People string
	// It has a Badge, or a Sentence that goes on from the person's name.
	Badge         badge
	Sentence      string
	At            *time.Time
	Note, Comment string
	Edits         []edit
	// ItemID is set for an open item that the visitor could act on as an admin.
	ItemID string
}

// unremarkable are the nodes that mean nothing to someone who follows a request.
var unremarkable = []model.NodeType{model.Start, model.Gateway, model.Set, model.Log, model.Scope}

func (v *visit) readSteps(r request) (steps []step, err error) {
	trail, err := readAll(
		func(paging api.Paging) (api.Page[api.Visit], error) { return v.session.Trail(v.ctx, r.ID, paging) },
	)
	submitted := []deed{{Person: r.Starter, Badge: badge{phrase("Submitted"), "plain"}, At: r.StartedAt}}
	for i, visit := range trail.Items {
		s := step{Visit: visit}
		s.Name = v.stepName(visit)
		s.Tone, s.Verdict = v.judge(visit, r)
		if i == 0 && (visit.Type == model.Start || visit.Type == model.Gateway) {
			s.Deeds = submitted
		} else if i == 0 { // It began in the middle.
			start := api.Visit{Name: v.t("step|Start"), Type: model.Start, LeftAt: r.StartedAt}
			steps = append(steps, step{Visit: start, Tone: "good", Deeds: submitted})
		}
		if m := visit.MovedTo; m != nil {
			s.Deeds = append(s.Deeds, deed{Person: m.By, Sentence: v.t("moved it here"), At: &m.At, Comment: m.Reason})
		}
		for _, item := range visit.WorkItems {
			s.Deeds = append(s.Deeds, v.deedsOn(item, r)...)
		}
		if m := visit.MovedFrom; m != nil && len(m.To) == 0 {
			s.Deeds = append(s.Deeds, deed{Person: m.By, Sentence: v.t("moved it on"), At: &m.At, Comment: m.Reason})
		}
		if len(s.Deeds) > 0 || s.Tone == "bad" || !slices.Contains(unremarkable, visit.Type) {
			steps = append(steps, s)
		}
	}
	if c := r.Cause; c != nil && r.Status == api.StatusCancelled {
		s := step{Visit: api.Visit{Name: v.t("Cancelled"), LeftAt: r.EndedAt}, Tone: "plain"}
		if c.Kind == api.CauseWithdrawn {
			s.Name = v.t("Withdrawn")
		}
		if c.By != "system" {
			s.Deeds = []deed{{Person: c.By, At: r.EndedAt, Comment: c.Comment}}
		}
		steps = append(steps, s)
	}
	return steps, err
}

// stepName has words for the nodes that authors seldom name.
func (v *visit) stepName(visit api.Visit) string {
	switch {
	case visit.Type == model.Start && len(visit.WorkItems) > 0:
		return v.t("Back with the starter")
	case visit.Name != visit.Node:
		return visit.Name
	case visit.Type == model.Start:
		return v.t("step|Start")
	case visit.Type == model.End:
		return v.t("step|End")
	case visit.Type == model.Timer, visit.Type == model.Condition:
		return v.t("A wait")
	case visit.Type == model.Gateway:
		return v.t("Branching")
	}
	return visit.Name
}

// judge gives a step's tone and verdict. Only one that went well, and that still stands, is "good".
func (v *visit) judge(visit api.Visit, r request) (tone, verdict string) {
	stopsIt := func(incident api.Incident) bool { return incident.Node == visit.Node && !incident.Undo }
	expired := slices.ContainsFunc(visit.WorkItems, func(item api.WorkItem) bool { return item.Status == api.ItemExpired })
	end := findNode(r.model, visit.Node)
	switch {
	case visit.LeftAt == nil && slices.ContainsFunc(r.Incidents, stopsIt):
		return "bad", v.t("This step has stopped. An admin can retry it.")
	case visit.LeftAt == nil && visit.Type == model.Call && len(r.WaitingFor) > 0 && len(r.Active) == 1:
		return "active", v.t("waiting for %s", v.waitsFor(r.WaitingFor))
	case visit.LeftAt == nil:
		return "active", ""
	case visit.UndoneAt != nil:
		return "plain", v.t("Undone")
	case visit.Skipped != "":
		return "plain", v.whySkipped(visit.Skipped)
	case visit.Outcome == returned:
		return "warn", ""
	case visit.Outcome == cutShort && len(visit.WorkItems) == 0:
		return "plain", v.t("Not completed")
	case visit.Outcome == cutShort, visit.Outcome == model.Reject && visit.Type == model.Start:
		return "plain", ""
	case visit.Outcome == model.Reject && expired:
		return "bad", v.t("The time ran out, so it counts as rejected.")
	case visit.Outcome == model.Reject && len(visit.WorkItems) != 1:
		return "bad", v.t("The step was rejected.")
	case visit.Outcome == model.Reject, visit.Type == model.End && (end.Outcome == model.Reject || end.Error != ""):
		return "bad", ""
	case visit.Outcome == model.Timeout:
		return "warn", v.t("The time for this step has run out.")
	case expired:
		return "warn", v.t("The time ran out, so it counts as approved.")
	}
	return "good", ""
}

func (v *visit) whySkipped(reason api.Reason) string {
	switch reason {
	case api.ReasonNoManager:
		return v.t("Skipped: no manager")
	case api.ReasonCopy:
		return v.t("This is a copy. Nothing has to be decided.")
	case api.ReasonRepeated:
		return v.t("Skipped: approved at an earlier step")
	case api.ReasonStarter:
		return v.t("Skipped: their own request")
	}
	return v.t("Skipped: nobody to ask")
}

// deedsOn tells how an item came to its holder, and what became of it.
func (v *visit) deedsOn(item api.WorkItem, r request) (deeds []deed) {
	if added := item.Added; added != nil {
		sentence := v.t("added %s as a signer", v.name(added.To))
		deeds = append(deeds, deed{Person: added.By, Sentence: sentence, At: &added.At, Comment: added.Comment})
	}
	for _, passed := range item.Handovers {
		sentence := v.t("forwarded to %s", v.name(passed.To))
		if passed.From != "" {
			sentence = v.t("passed it from %s to %s", v.name(passed.From), v.name(passed.To))
		}
		deeds = append(deeds, deed{Person: passed.By, Sentence: sentence, At: &passed.At, Comment: passed.Comment})
	}
	last := deed{
		Person: item.By, Badge: standingOf(item), At: item.ClosedAt, Comment: item.Comment, Edits: v.editsOf(r, item.Changes),
	}
	if last.Person == "" {
		last.Person, last.People = soleHolder(item), v.holders(item)
	}
	switch {
	case item.Skipped == api.ReasonRepeated:
		last.Note = v.t("Not asked again: their earlier approval counts.")
	case item.Skipped == api.ReasonStarter:
		last.Note = v.t("Not asked: it is their own request.")
	case item.OnBehalfOf != "":
		last.Note = v.t("As the delegate of %s", v.name(item.OnBehalfOf))
	}
	if item.Status == api.ItemOpen && v.is(api.RoleAdmin) {
		last.ItemID = item.ID
	}
	return append(deeds, last)
}

// soleHolder is empty for an item that is open to several.
func soleHolder(item api.WorkItem) string {
	named := item.Candidates
	alone := len(named.UserIDs) == 1 && len(named.GroupIDs)+len(named.DepartmentIDs) == 0 && !item.Abridged
	if item.Assignee == "" && alone {
		return named.UserIDs[0]
	}
	return item.Assignee
}
