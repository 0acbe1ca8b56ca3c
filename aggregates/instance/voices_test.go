package instance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

var (
	colleagues = []string{"lin", "mia", "ana", "bo", "dan", "ada"}
	askings    = []string{
		"candidate: {groupIds: [hr, leads]}", "candidate: {userIds: [lin, mia, ana, ada]}",
		"mode: all, candidate: {userIds: [lin, mia, ana, dan]}", "mode: all, candidate: {groupIds: [hr, leads]}",
		"mode: sequence, candidate: {userIds: [ana, lin, mia, bo]}",
		`mode: vote, quorum: "3", candidate: {userIds: [lin, mia, ana, bo, dan, ada]}`,
		"candidate: {groupIds: [hr]}, assignee: '\"mia\"'",
	}
	skippings   = []string{"", ", ifRepeated: skip", ", ifStarter: skip", ", ifStarter: manager, ifRepeated: skip"}
	escalations = []string{"{groupIds: [hr, leads]}", "{userIds: [lin, ana, ada]}", "{userIds: [mia, dan]}"}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// The judge is the trail, and knows nothing of how the engine counts voices. The starter is lin, and ada is an admin.
func TestNoSequenceOfActsGivesTwoVoicesOrGetsRoundABar(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 4 * seedCount() {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		task := func(id, keys string) string {
			return fmt.Sprintf("%s: {%s%s%s, deadline: {after: 1h, then: escalate, to: %s}}",
				id, pick(random, askings), pick(random, skippings), keys, pick(random, escalations))
		}
		rows := []string{
			"start > enter > release > end", "release > enter {on: reject}", task("enter", ""),
			task("release", ", excludeStarter: true, distinctFrom: [enter]"),
		}
		g := graph.Compile(sketch(t, rows))
		p := &player{world: newWorld(t, g), Rand: random}
		p.admin = "ada"
		p.start()
		for step := 0; step < 80 && len(p.state.Items) > 0; step++ {
			p.actAtRandom()
		}
		fault := faultInTrail(p.state.Trail(g))
		p.successors = map[string]string{"mia": "", "bo": "ana"}
		if found, err := instance.WhatIf("i", p.history, g, p.world); found != nil || err != nil {
			fault = fmt.Sprintf("what-if on the same model gives %+v, %v", found, err)
		}
		if fault != "" {
			t.Fatalf("seed %d: %s\n%s\n\n%s", seed, fault, strings.Join(rows, "\n"), strings.Join(p.story, "\n"))
		}
		for _, e := range p.history {
			seen[e.Type] = true
		}
	}
	for needed := range strings.FieldsSeq(`DelegateActed WorkItemsHandedOver WorkItemsSkipped WorkItemsOverdue
		SignerAdded WorkItemForwarded WorkItemClaimed WorkItemReturned InstanceCompleted`) {
		if !seen[needed] {
			t.Errorf("no run recorded %s, so that way was not tried", needed)
		}
	}
}

func (p *player) actAtRandom() {
	item, actor, other := pick(p.Rand, p.state.Items), pick(p.Rand, colleagues), pick(p.Rand, colleagues)
	if named := item.Holders().UserIDs; len(named) > 0 && p.IntN(3) == 0 {
		actor = pick(p.Rand, named)
	}
	p.story = append(p.story, fmt.Sprintf("- %s and %s", actor, other))
	switch p.IntN(20) {
	case 0, 1, 2:
		p.delegations[other] = append(p.delegations[other], instance.Delegation{User: actor})
	case 3:
		p.try(actor, instance.Claim{Item: item.Number})
	case 4:
		p.try(actor, instance.Release{Item: item.Number})
	case 5, 6:
		p.try(actor, instance.Forward{Item: item.Number, To: other})
	case 7, 8:
		p.try(actor, instance.AddSigner{Item: item.Number, User: other})
	case 9:
		p.try("ada", instance.HandOver{Item: item.Number, From: actor, To: other})
	case 10:
		p.now = p.now.Add(time.Hour)
		p.try(instance.SystemActor, instance.FireTimer{Visit: item.Visit})
	case 11:
		p.successors = map[string]string{actor: other}
	case 12:
		p.try(actor, pick(p.Rand, []instance.Command{
			instance.Return{Item: item.Number, To: "enter"},
			instance.Finish{Item: item.Number, Finish: api.Finish{Outcome: model.Reject}},
		}))
	default:
		p.try(actor, instance.Finish{Item: item.Number})
	}
}

// faultInTrail finds a second voice, or a decision by someone who is barred.
func faultInTrail(trail []api.Visit) string {
	barred := map[string]bool{"lin": true}
	for _, visit := range trail {
		voices := map[string]bool{}
		for _, item := range visit.WorkItems {
			if item.Status != api.ItemFinished || item.Outcome == "return" {
				continue
			}
			// An admin may decide in place of an assignee, which uses the assignee's voice and not their own.
			overrides := item.By == "ada" && item.OnBehalfOf == "" && item.Assignee != "" && item.Assignee != "ada"
			for _, person := range values.Union(nil, []string{item.By, item.OnBehalfOf, item.Assignee}) {
				switch {
				case person == "":
				case visit.Node == "release" && barred[person]:
					return fmt.Sprintf("%s is barred, and decided %s", person, item.ID)
				case person == "ada" && overrides:
				case voices[person]:
					return fmt.Sprintf("%s has a second voice in %s", person, item.ID)
				default:
					voices[person] = true
				}
				barred[person] = barred[person] || visit.Node == "enter"
			}
		}
	}
	return ""
}
