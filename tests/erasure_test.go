package tests_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/stores"
	stored "github.com/flowledger/flowledger/internal/stores/log/record"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

var asked = api.Erase{Reason: "asked for"}

func isGone(n Node, id string) bool {
	OK(n.T, n.Settle(n.T.Context()))
	return Must(n.InstanceHistory(n.T.Context(), id, api.Paging{})).Items[0].Erased
}

func TestOnlyAFamilyThatIsOverAndFreeOfHoldsIsErased(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	apart := Call("child")
	apart.Wait = new(false)
	n.Deploy("child", Activity(Task("a")))
	n.Deploy("d", Chain(apart))
	id := n.Begin("d").ID
	child := childOf(n, id)
	Equal(t, n.Settled(id).Status, api.StatusCompleted)
	Contains(t, RefusalOf(t, Failure(n.EraseInstance(ctx, id, asked)), api.WrongState).Detail, child.ID)
	Must(n.Finish(ctx, child.WorkItems[0].ID, api.Finish{}))
	Refused(t, Failure(n.EraseInstance(ctx, child.ID, asked)), api.WrongState)
	Refused(t, Failure(n.EraseInstance(ctx, "none", asked)), api.NotFound)
	Refused(t, Failure(n.EraseInstance(ctx, id, api.Erase{Reason: " "})), api.InvalidRequest)
	Refused(t, Failure(n.As("", "ana").EraseInstance(ctx, id, asked)), api.Forbidden)

	Equal(t, Must(n.PlaceHold(ctx, child.ID, api.PlaceHold{Reason: "dispute"})).RootID, id)
	OK(t, n.DeleteInstance(ctx, id))
	Refused(t, Failure(n.EraseInstance(ctx, id, asked)), api.OnHold)
	Equal(t, len(Must(n.Holds(ctx, api.Paging{})).Items), 1)
	OK(t, n.LiftHold(ctx, child.ID))

	for range 2 {
		Equal(t, Must(n.EraseInstance(ctx, id, asked)), api.Erased{Instances: 2, Physical: true})
		Equal(t, len(n.Feed(api.EventQuery{Type: "InstanceErased"})), 2)
	}
	Equal(t, isGone(n, child.ID), true)
	Refused(t, Failure(n.PlaceHold(ctx, child.ID, api.PlaceHold{Reason: "late"})), api.NotFound)
	Refused(t, Failure(n.InstanceAt(ctx, id, api.Moment{Revision: new(0)})), api.NotFound)
}

func TestALargeFamilyOnASlowLogIsLookedOverWithinALocksLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, calls := NewCluster(t, 1), make([]model.Node, 30)
		for i := range calls {
			calls[i] = Call("child")
			calls[i].ID = fmt.Sprint("call", i)
		}
		n := c.Nodes[0]
		n.Deploy("child", Activity())
		n.Deploy("d", Chain(calls...))
		id := n.Settled(n.Begin("d").ID).ID
		c.Inject(func(call string) Fault {
			if call == "read" {
				return Stalls
			}
			return Healthy
		})
		began, took := time.Now(), time.Duration(0)
		c.BeforeAppend(func(context.Context, []events.Event) error {
			took = time.Since(began)
			c.Heal()
			return nil
		})
		Equal(t, Must(n.EraseInstance(t.Context(), id, asked)).Instances, 31)
		if took == 0 || took > stored.DefaultLease.Use/2 {
			t.Errorf("on the fake clock, the erasure was recorded after %v", took)
		}
	})
}

func TestAnErasedIDIsNeverUsedAgainAndNoGuessIsConfirmed(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), api.WithIdempotencyKey(t.Context(), "key")
	n.Deploy("d", Chain())
	start := api.StartInstance{DefinitionID: "d", ID: "mine", Variables: model.Variables{"ill": true}}
	Must(n.StartInstance(ctx, start))
	Must(n.EraseInstance(t.Context(), "mine", asked))

	Refused(t, Failure(n.StartInstance(t.Context(), start)), api.AlreadyExists)
	Refused(t, Failure(n.StartInstance(ctx, start)), api.NotFound)
	plain := Must(request.Digest(request.Start{DefinitionID: "d", ID: "mine", Variables: start.Variables}))
	start.Variables = model.Variables{"ill": false}
	Refused(t, Failure(n.StartInstance(ctx, start)), api.NotFound)

	var backup bytes.Buffer
	OK(t, n.Backup(ctx, &backup))
	Equal(t, strings.Contains(backup.String(), plain), false)
	Equal(t, strings.Contains(backup.String(), events.SaltRequest(events.Salt{}, plain)), false)
}

func TestAFileStaysUntilTheLastRequestThatTookItGoes(t *testing.T) {
	n, ctx, m := Open(t, engine.Config{}), t.Context(), Chain()
	m.Inputs = []model.Field{{Name: "note", Type: model.TypeFile}}
	n.Deploy("d", m)
	file := Must(n.UploadFile(ctx, api.Upload{Name: "note.txt", Content: strings.NewReader("x")}))
	for _, id := range []string{"first", "second"} {
		Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", ID: id, Variables: model.Variables{"note": file.ID}}))
	}
	for id, left := range []int{1, 0} {
		Must(n.EraseInstance(ctx, []string{"first", "second"}[id], asked))
		verdict := Must(n.Verify(ctx, nil))
		Equal(t, fmt.Sprint(verdict.OK, verdict.Files), fmt.Sprint(true, left))
	}
}

func TestRetentionErasesEachWhenItsTimeHasCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, ctx := Open(t, engine.Config{}), t.Context()
		n.Deploy("d", Chain(Task("a")))
		end := func() string { return Must(n.CancelInstance(ctx, n.Begin("d").ID, "")).ID }
		old, held, deleted, running := end(), end(), n.Begin("d").ID, n.Begin("d").ID
		OK(t, n.DeleteInstance(ctx, deleted))
		Must(n.PlaceHold(ctx, held, api.PlaceHold{Reason: "dispute"}))
		Pass(2 * time.Hour)
		young := end()
		Refused(t, Failure(n.SetRetention(ctx, "d", api.SetRetention{After: "0s"})), api.InvalidRequest)
		Refused(t, Failure(n.SetRetention(ctx, "e", api.SetRetention{After: "PT1H"})), api.NotFound)
		Equal(t, *Must(n.SetRetention(ctx, "d", api.SetRetention{After: "PT1H", DryRun: true})).Due, 2)
		Equal(t, Must(n.Retention(ctx, "d")), api.Retention{})

		// These read no more than is there, so only the clock can have erased anything.
		gone := func() []bool {
			return Pluck([]string{old, deleted, held, young, running}, func(id string) bool {
				return Must(n.InstanceHistory(ctx, id, api.Paging{})).Items[0].Erased
			})
		}
		Must(n.SetRetention(ctx, "d", api.SetRetention{After: "PT1H"}))
		Pass(59 * time.Minute)
		Equal(t, gone(), []bool{true, true, false, false, false})
		Must(n.CancelInstance(ctx, running, ""))
		Pass(time.Minute + 5*time.Second)
		Equal(t, gone(), []bool{true, true, false, true, false})
		OK(t, n.LiftHold(ctx, held))
		Pass(5 * time.Second)
		Equal(t, gone(), []bool{true, true, true, true, false})
		Must(n.SetRetention(ctx, "d", api.SetRetention{}))
		Pass(2 * time.Hour)
		Equal(t, gone(), []bool{true, true, true, true, false})
	})
}

func TestARebuildFiresNoErasedTickAgain(t *testing.T) {
	clock := clockAt(sampleTime)
	n, ctx, m := Open(t, engine.Config{Clock: clock}), t.Context(), Chain()
	m.Triggers = []model.Trigger{{Every: "PT1H", Times: 2}}
	n.Deploy("d", m)
	for range 4 {
		clock.advance(time.Hour)
		OK(t, n.Settle(ctx))
		for _, started := range n.List(api.InstanceQuery{}) {
			Must(n.EraseInstance(ctx, started.ID, asked))
		}
		Must(n.Rebuild(ctx))
	}
	Equal(t, len(n.Feed(api.EventQuery{Type: "InstanceStarted"})), 2)
	Equal(t, len(Must(n.Parked(ctx, api.Paging{})).Items), 0)
}

func TestAnErasedPersonKeepsTheirPlaceAndLosesTheirWayIn(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Task("a")))
	begin := func(department string) string {
		Must(n.PutDepartment(ctx, department, api.PutDepartment{}))
		Must(n.PutUser(ctx, "lin", api.PutUser{Name: "Lin", Department: &department, Password: "their password"}))
		return Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "d"})).ID
	}
	ended, running := begin("sales"), begin("legal")
	Must(n.CancelInstance(ctx, ended, ""))
	erase := api.EraseUser{Reason: "left"}
	Refused(t, Failure(n.EraseUser(ctx, "lin", erase)), api.WrongState)
	Must(n.PatchUser(ctx, "lin", api.PatchUser{Disabled: new(true)}))
	Must(n.EraseUser(ctx, "lin", erase))

	Must(n.Rebuild(ctx))
	left := Must(n.Users(ctx, api.UserQuery{})).Items[0]
	Equal(t, left, Must(n.User(ctx, "lin")))
	Equal(t, fmt.Sprint(left.Name, " ", left.Department, " ", left.Erased, left.Disabled), "lin legal true true")
	Equal(t, Pluck(n.List(api.InstanceQuery{Search: api.Search{Department: "sales"}}), IDOf), []string{ended})

	erase.Requests = true
	Equal(t, Must(n.EraseUser(ctx, "lin", erase)), api.Erased{Instances: 1, Physical: true, Kept: []string{running}})
	Equal(t, Pluck(n.List(api.InstanceQuery{}), IDOf), []string{running})
	Must(n.PatchUser(ctx, "lin", api.PatchUser{Disabled: new(false)}))
	Refused(t, Failure(n.Gate().Login(ctx, "", api.Login{User: "lin", Password: "their password"}, "")),
		api.Unauthenticated)
}

func TestAPersonDownloadsWhatIsHeldAboutThemAndNothingHidden(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	decide := Task("a")
	decide.Form = &model.Form{Fields: []model.Field{{Name: "rating", VisibleTo: &model.List[string]{"a"}}}}
	n.Deploy("d", Chain(decide))
	Must(n.PutUser(ctx, "lin", api.PutUser{Name: "Lin", Password: "their password"}))
	run := Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "d", Name: "Sick leave"}))
	Must(n.As("", "ana").Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"rating": "doubtful"}}))

	var own, admins bytes.Buffer
	OK(t, errors.Join(n.As("", "lin").UserData(ctx, "lin", &own), n.UserData(ctx, "lin", &admins)))
	var held struct {
		User          api.User
		Changes, Acts []api.Event
		Requests      []api.Instance
	}
	OK(t, json.Unmarshal(own.Bytes(), &held))
	Equal(t, []string{held.User.Name, held.Changes[0].Type, held.Requests[0].Name, held.Acts[0].Type},
		[]string{"Lin", "UserSaved", "Sick leave", "InstanceStarted"})
	Equal(t, strings.Contains(own.String(), "doubtful"), false)
	Contains(t, admins.String(), "doubtful")
	Equal(t, strings.Contains(admins.String(), "argon"), false)
	Refused(t, n.As("", "ana").UserData(ctx, "lin", &own), api.Forbidden)
	Refused(t, n.UserData(ctx, "nobody", &own), api.NotFound)
}

// Each append of an erasure is in turn the last that the log takes before both nodes are replaced.
func TestAnErasureThatIsCutShortAtAnyStepIsFinished(t *testing.T) {
	for last, wasCut := int64(1), true; wasCut; last++ {
		synctest.Test(t, func(t *testing.T) {
			c := NewCluster(t, 2)
			n, ctx, m := c.Nodes[0], t.Context(), Chain(Call("child"))
			m.Inputs = []model.Field{{Name: "note", Type: model.TypeFile}}
			n.Deploy("grandchild", Activity())
			n.Deploy("child", Activity(Call("grandchild")))
			n.Deploy("d", m)
			gone := markers{}
			file := Must(n.UploadFile(ctx, api.Upload{Name: gone.at("a file's name"), Content: strings.NewReader("x")}))
			id := Must(n.StartInstance(ctx, api.StartInstance{
				DefinitionID: "d", Name: gone.at("the name"), Variables: model.Variables{"note": file.ID},
			})).ID
			Equal(t, n.Settled(id).Status, api.StatusCompleted)

			var appends atomic.Int64
			c.BeforeAppend(func(context.Context, []events.Event) error {
				if appends.Add(1) > last {
					return errors.New("the node is dead")
				}
				return nil
			})
			_, err := n.EraseInstance(ctx, id, asked)
			wasCut = err != nil
			OK(t, errors.Join(c.Nodes[0].Close(), c.Nodes[1].Close()))
			c.Heal()
			c.Restart(1)
			n = c.Nodes[1]
			OK(t, n.Settle(ctx))
			Equal(t, gone.in(everythingIn(n, engine.Config{})), nil)
			Equal(t, n.List(api.InstanceQuery{}), nil)
			Equal(t, Must(n.Verify(ctx, nil)).Fault, "")
			Equal(t, Failure(c.Files.Open(ctx, blobs.KeyOf("default", file.ID))) != nil, true)
		})
	}
}

func TestKillingTheServerWhileItErasesLeavesNothing(t *testing.T) {
	onEachStore(t, func(t *testing.T, nodes []engine.Config) {
		ctx, server, gone := t.Context(), spawn(t, nodes[0]), markers{}
		remote := func() Node { return Node{Service: server.client.Load(), T: t} }
		remote().Deploy("d", Chain())
		for i := range *kills {
			n := remote()
			id := Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Name: gone.at(fmt.Sprint("name ", i))})).ID
			// The kill comes a little later each time: once the erasure is in the log, and after so many further reads.
			var erasing sync.WaitGroup
			erasing.Go(func() { _, _ = n.EraseInstance(ctx, id, asked) })
			for reads := 0; reads <= 10*i; {
				if Failure(n.Instance(ctx, id)) != nil {
					reads++
				}
			}
			server.restart()
			erasing.Wait()
		}
		server.kill()
		n := Open(t, nodes[0])
		OK(t, n.Settle(ctx))
		Equal(t, gone.in(everythingIn(n, nodes[0])), nil)
		Equal(t, Must(n.Verify(ctx, nil)).Fault, "")
	})
}

func TestRebuildsBesideErasuresKeepNothingAndLoseNothing(t *testing.T) {
	onEachStore(t, func(t *testing.T, configs []engine.Config) {
		configs[len(configs)-1].Views = configs[0].Views
		ctx, nodes := t.Context(), Pluck(configs, func(config engine.Config) Node { return Open(t, config) })
		n, other, gone := nodes[0], nodes[len(nodes)-1], markers{}
		n.Deploy("d", Chain(Task("a")))
		kept := n.Begin("d").ID
		for i := range 4 {
			name := gone.at(fmt.Sprint("name ", i))
			id := Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Name: name, BusinessKey: name})).ID
			Must(n.CancelInstance(ctx, id, ""))
			InParallel(t, 2, func(j int) error {
				if j == 0 {
					return Failure(other.Rebuild(ctx))
				}
				return Failure(n.EraseInstance(ctx, id, asked))
			})
		}
		OK(t, other.Settle(ctx))
		Equal(t, gone.in(everythingIn(n, configs...)), nil)
		Equal(t, Pluck(other.List(api.InstanceQuery{}), IDOf), []string{kept})
		Equal(t, len(Must(n.As("", "ana").Inbox(ctx, api.InboxQuery{})).Items), 1)
	})
}

func TestWhatTheFirstReleaseStoredIsErasedUnderItsSeal(t *testing.T) {
	s := samples(t)[0]
	inEachForm(t, s.dir, func(t *testing.T, config engine.Config) {
		n, clock := s.reopen(t, config)
		finishAll(n, clock)
		Must(n.EraseInstance(t.Context(), "running", asked))
		Must(n.PatchUser(t.Context(), "ana", api.PatchUser{Disabled: new(true)}))
		Must(n.EraseUser(t.Context(), "ana", api.EraseUser{Reason: "left"}))
		verifyAgainst(n, s.dir)
		for name, content := range everythingIn(n, config) {
			for _, said := range []string{"同意", "the bank is down", "argon2"} {
				if bytes.Contains(content, []byte(said)) {
					t.Errorf("%s still holds %q", name, said)
				}
			}
		}
	})
}

func TestAnOlderBackupIsRestoredWithoutWhatWasErasedSince(t *testing.T) {
	config := engine.Config{Data: t.TempDir()}
	n, ctx, gone, m := Open(t, config), t.Context(), markers{}, Chain(Task("a"))
	m.Inputs = []model.Field{{Name: "note", Type: model.TypeFile}}
	n.Deploy("d", m)
	markPerson(n, gone)
	file := Must(
		n.UploadFile(ctx, api.Upload{Name: gone.at("a file's name"), Content: strings.NewReader(gone.at("a file"))}),
	)
	id := Must(n.StartInstance(ctx, api.StartInstance{
		DefinitionID: "d", Name: gone.at("the name"), Variables: model.Variables{"note": file.ID},
	})).ID
	var older, newer, foreign bytes.Buffer
	OK(t, n.Backup(ctx, &older))
	seal, files := Must(n.Seal(ctx)), filepath.Join(t.TempDir(), "files")
	OK(t, os.CopyFS(files, os.DirFS(filepath.Join(config.Data, "files"))))
	Must(n.CancelInstance(ctx, id, ""))
	Must(n.EraseInstance(ctx, id, asked))
	Must(n.EraseUser(ctx, "leaver", api.EraseUser{Reason: "left"}))
	OK(t, n.Backup(ctx, &newer))

	into := engine.Config{Data: t.TempDir()}
	restoreWith := func(backup []byte) error {
		log := Must(stores.OpenLogToRestore(ctx, "", into.Data, Quiet))
		places := audit.FileStores{
			From: Must(stores.OpenFiles(ctx, files, "", "")),
			To:   Must(stores.OpenFiles(ctx, "", "", into.Data)),
		}
		later := Must(audit.ReadErasures(bytes.NewReader(newer.Bytes())))
		return errors.Join(later.Restore(ctx, bytes.NewReader(backup), log, places, nil), log.Close())
	}
	another := Open(t, engine.Config{})
	another.Deploy("d", Chain())
	OK(t, another.Backup(ctx, &foreign))
	Refused(t, restoreWith(foreign.Bytes()), api.WrongState)
	OK(t, restoreWith(older.Bytes()))
	contents := map[string][]byte{}
	readFiles(t, into.Data, contents)
	Equal(t, gone.in(contents), nil)

	restored := Open(t, into)
	Equal(t, Must(restored.Verify(ctx, seal)).Fault, "")
	Equal(t, slices.Contains(Pluck(restored.List(api.InstanceQuery{}), IDOf), id), false)
	Equal(t, Must(restored.User(ctx, "leaver")).Erased, true)
}
