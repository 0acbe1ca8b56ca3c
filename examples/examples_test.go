package examples_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

type vars = model.Variables

var reject = api.Finish{Outcome: model.Reject}

func openWith(t *testing.T, paths ...string) office {
	o, files := openOffice(t), make([]deploy.File, len(paths))
	for i, path := range paths {
		files[i].Path = path
	}
	o.deploy(files...)
	return o
}

// job does the next job of a type, or throws a code.
func (r request) job(jobType, throw string) request {
	r.Helper()
	jobs, err := r.admin.ActivateJobs(r.Context(), api.ActivateJobs{Type: jobType})
	if err != nil || len(jobs) != 1 {
		r.Fatalf("got the jobs %v and %v", jobs, err)
	}
	if throw == "" {
		_, err = r.admin.CompleteJob(r.Context(), jobs[0].ID, api.CompleteJob{Lease: jobs[0].Lease})
	} else {
		_, err = r.admin.FailJob(r.Context(), jobs[0].ID, api.FailJob{Lease: jobs[0].Lease, Error: throw})
	}
	r.check(err)
	return r
}

func TestLeaveNeedsTheManagerAndThenHR(t *testing.T) {
	o := openWith(t, "leave.yaml")
	o.start("leave", vars{"days": 3}).is("mia").approve("mia").is("hana").approve("hana").is("completed")
	o.start("leave", vars{"days": 30}).finish("mia", reject).is("rejected")
}

func TestLeaveIsTakenInHalfDaysAndOnlyHRSeesAnIllness(t *testing.T) {
	o := openWith(t, "leave.yaml")
	for _, days := range []float64{-3, 0, 1.2} {
		start := api.StartInstance{DefinitionID: "leave", Variables: vars{"days": days}}
		if _, err := o.admin.StartInstance(t.Context(), start); api.CodeOf(err) != api.InvalidInput {
			t.Errorf("%v days give %v", days, err)
		}
	}
	sick := o.start("leave", vars{"days": 1.5, "kind": "sick", "illness": "measles"}).approve("mia")
	for user, want := range map[string]any{"lin": "measles", "mia": nil, "hana": "measles"} {
		seen, err := o.engine.As("default", user).Instance(t.Context(), sick.id)
		if err != nil || seen.Variables["illness"] != want || seen.Name != "1.5 days of leave" {
			t.Errorf("%s sees %+v, %v", user, seen, err)
		}
	}
}

func TestOnlyAnExpenseOverTheThresholdReachesTheDirector(t *testing.T) {
	o := openWith(t, "expense.yaml")
	claim := func(last float64) vars {
		line := func(cost float64) vars { return vars{"day": "2026-03-02", "what": "train", "cost": cost} }
		return vars{"purpose": "travel", "lines": []vars{line(999.7), line(0.1), line(last)}}
	}
	o.start("expense", claim(0.2)).approve("mia").is("finn rosa").approve("finn").is("completed")
	large := o.start("expense", claim(0.21))
	large.approve("mia").is("ada").approve("ada", "rosa").is("completed")
}

func TestAnOrderShipsOnceReservedAndPaid(t *testing.T) {
	o := openWith(t, "order.yaml")
	order := o.start("order", vars{"item": "desk"}).job("reserve-stock", "").is("running")
	_, err := o.admin.SendMessage(t.Context(), api.Message{Name: "paid", InstanceID: order.id})
	o.check(err)
	order.is("omar").finish("omar", api.Finish{Variables: vars{"tracking": "T-1"}}).is("completed")
	o.start("order", vars{"item": "chair"}).job("reserve-stock", "OUT_OF_STOCK").is("completed")
}

func TestALargePurchaseIsCountersigned(t *testing.T) {
	o := openWith(t, "purchase.yaml")
	choose := api.Finish{
		Choices: api.Choices{
			Executors: map[string][]string{"quote": {"omar"}}, Deadlines: map[string]model.Duration{"quote": "48h"},
		},
	}
	quote := func(price int) api.Finish { return api.Finish{Variables: vars{"supplier": "Rackwise", "price": price}} }
	o.start("purchase", vars{"item": "a screen"}).finish("mia", choose).finish("omar", quote(5000)).is("completed")
	o.start("purchase", vars{"item": "a server"}).finish("mia", choose).finish("omar", quote(25000)).is("ada finn rosa").
		finish("ada", reject).is("omar").finish("omar", quote(19000)).is("finn rosa").approve("finn", "rosa").is("completed")
}

func TestOnboardingSpendsOneBudgetThroughItsCalls(t *testing.T) {
	o := openWith(t, "onboarding/onboarding.yaml", "onboarding/workplace.yaml", "onboarding/equipment.yaml",
		"onboarding/package.yaml")
	r := o.start("onboarding", vars{"newcomer": "Noor"})
	for _, step := range []struct {
		user      string
		variables vars
	}{{"hana", nil}, {"omar", vars{"cost": 1200}}, {"hana", nil}, {"omar", vars{"cost": 300}}, {"lin", nil}} {
		r.await(func() bool { return len(r.items(step.user)) > 0 })
		r.finish(step.user, api.Finish{Variables: step.variables})
	}
	if budget := r.is("completed").now().Variables["budget"]; budget != 1500 {
		t.Errorf("the budget is %v", budget)
	}
}
