package tests_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

var erasures = flag.Int("erasures", 4000, "of how many requests, in fifties, retention erases half")

// markers are random texts, by the place that each was written into. They are in lower case, as the index folds them.
type markers map[string]string

const markerPrefix = "zq"

var anyMarker = regexp.MustCompile(markerPrefix + "[a-z2-7]{14}")

func newMarker() string { return markerPrefix + strings.ToLower(rand.Text()[:14]) }

func (m markers) at(place string) string {
	m[place] = newMarker()
	return m[place]
}

// in gives the places of those that some contents hold.
func (m markers) in(contents map[string][]byte) (found []string) {
	places := map[string]string{}
	for place, marker := range m {
		places[marker] = place
	}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		for _, marker := range anyMarker.FindAll(contents[name], -1) {
			if place := places[string(marker)]; place != "" {
				found = append(found, place+" in "+name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// everythingIn reads the raw files of some nodes, the decoded contents of their servers, and their backup.
func everythingIn(n Node, nodes ...engine.Config) map[string][]byte {
	contents := map[string][]byte{}
	for _, config := range nodes {
		readFiles(n.T, config.Data, contents)
		readFiles(n.T, config.Files, contents)
	}
	if strings.HasPrefix(nodes[0].Log, "postgres") {
		readPostgres(n.T, nodes[0].Log, contents)
	}
	if strings.HasPrefix(nodes[0].Views, "redis") {
		readRedis(n.T, nodes[0].Views, contents)
	}
	var backup bytes.Buffer
	OK(n.T, n.Backup(n.T.Context(), &backup))
	contents["the backup"] = backup.Bytes()
	return contents
}

func readFiles(t testing.TB, dir string, into map[string][]byte) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			into[path], err = os.ReadFile(path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // A compaction has just replaced it.
		}
		return err
	})
	OK(t, err)
}

func readPostgres(t testing.TB, url string, into map[string][]byte) {
	conn := Must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	names := Must(conn.Query(t.Context(), `SELECT tablename::text FROM pg_tables WHERE tablename LIKE 'flowledger%'`))
	binary := regexp.MustCompile(`\\x[0-9a-f]+`)
	for _, table := range Must(pgx.CollectRows(names, pgx.RowTo[string])) {
		rows := Must(pgx.CollectRows(Must(conn.Query(t.Context(), "SELECT t::text FROM "+table+" t")), pgx.RowTo[string]))
		into[table] = binary.ReplaceAllFunc([]byte(strings.Join(rows, "\n")), func(text []byte) []byte {
			return Must(hex.AppendDecode(nil, text[2:]))
		})
	}
}

func readRedis(t testing.TB, url string, into map[string][]byte) {
	ctx, client := t.Context(), redis.NewClient(Must(redis.ParseURL(url)))
	defer client.Close()
	for _, key := range Must(client.Keys(ctx, "*").Result()) {
		if strings.HasSuffix(key, ":entries") {
			into[key] = fmt.Append(nil, Must(client.ZRange(ctx, key, 0, -1).Result()))
		} else {
			into[key] = fmt.Append(nil, Must(client.HGetAll(ctx, key).Result()))
		}
	}
}

const markedModels = `
id: part
options: {usableAsActivity: true}
inputs: [{name: why}]
nodes: [{id: s, type: start}, {id: look, type: task, candidate: {userIds: [ana]}}]
lines: [{from: s, to: look}]
---
id: strict
inputs: [{name: amount, type: number, required: true}]
triggers: [{message: onward}]
nodes: [{id: s, type: start}]
---
id: marked
inputs: [{name: why}, {name: secret, visibleTo: [decide]}, {name: note, type: file}]
nodes:
  - {id: s, type: start}
  - {id: decide, type: task, candidate: {userIds: [ana]}, form: {fields: [{name: remark}]}}
  - {id: pay, type: service, job: pay, attempts: 1, inputs: {why: why}}
  - {id: hear, type: message, message: paid}
  - {id: tell, type: send, message: onward, inputs: {amount: why}}
  - {id: post, type: http, connection: erp, query: {why: why}}
  - {id: call, type: call, definitionId: part, inputs: {why: why}}
lines:
  - {from: s, to: decide}
  - {from: decide, to: pay}
  - {from: pay, to: hear}
  - {from: hear, to: tell}
  - {from: tell, to: post}
  - {from: post, to: call}
`

// deployMarked also makes a webhook whose receiver refuses every notice, and repeats it in its answer.
func deployMarked(n Node) {
	ctx := n.T.Context()
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hook" {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.Copy(w, r.Body)
		}
	}))
	n.T.Cleanup(echo.Close)
	Must(n.PutConnection(ctx, "erp", api.PutConnection{URL: echo.URL}))
	Must(n.PutWebhook(ctx, "w", api.PutWebhook{URL: echo.URL + "/hook"}))
	for source := range strings.SplitSeq(markedModels, "---") {
		Must(n.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(source)}, Publish: true}))
	}
}

// runMarked takes a request to its end, with a marker in every place that users can write to.
func runMarked(n Node) (id string, m markers) {
	ctx, lin, ana := n.T.Context(), n.As("", "lin"), n.As("", "ana")
	m = markers{}
	keyed := func(place string) context.Context { return api.WithIdempotencyKey(ctx, m.at(place)) }
	upload := func(as api.Service, place string) string {
		content := strings.NewReader(m.at(place + "'s content"))
		return Must(as.UploadFile(ctx, api.Upload{Name: m.at(place+"'s name") + ".txt", Content: content})).ID
	}
	run := Must(lin.StartInstance(keyed("a start's key"), api.StartInstance{
		DefinitionID: "marked",
		Name:         m.at("the name"),
		BusinessKey:  m.at("the business key"),
		Variables: model.Variables{
			"why":    m.at("a variable"),
			"secret": m.at("a hidden field"),
			"note":   upload(lin, "a file"),
		},
	}))
	Must(
		ana.AddComment(ctx, run.ID, api.NewComment{Text: m.at("a comment"), Files: []string{upload(ana, "an attachment")}}),
	)
	Must(n.SetVariables(ctx, run.ID, model.Variables{m.at("a variable's name"): m.at("a patch")}))
	Must(n.PlaceHold(ctx, run.ID, api.PlaceHold{Reason: m.at("a hold's reason")}))
	Must(ana.Finish(keyed("a decision's key"), run.WorkItems[0].ID, api.Finish{
		Comment: m.at("a decision's comment"), Variables: model.Variables{"remark": m.at("a form")},
	}))
	job := n.Lease("pay")
	Must(n.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Message: m.at("a failure")}))
	Must(n.RetryInstance(ctx, run.ID))
	job = n.Lease("pay")
	Must(
		n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease, Variables: model.Variables{"ref": m.at("a result")}}),
	)
	Must(n.SendMessage(keyed("a message's key"), api.Message{
		Name: "paid", BusinessKey: m["the business key"], Variables: model.Variables{"receipt": m.at("a message")},
	}))
	called := errors.New("its request has been answered, and it has called its child")
	err := n.FollowEvents(ctx, api.EventQuery{Type: "ChildCalled"}, func(e api.Event) error {
		return map[bool]error{true: called}[strings.HasSuffix(e.Stream, run.ID)]
	})
	Equal(n.T, errors.Is(err, called), true)
	Must(ana.Finish(ctx, childOf(n, run.ID).WorkItems[0].ID, api.Finish{Comment: m.at("a child's comment")}))
	Equal(n.T, n.Settled(run.ID).Status, api.StatusCompleted)
	OK(n.T, n.LiftHold(ctx, run.ID))
	AwaitWebhook(n.T, n, "w", func(all []api.NoticeDelivery) bool {
		return slices.ContainsFunc(all,
			func(d api.NoticeDelivery) bool { return d.InstanceID == run.ID && d.LastError != "" })
	})
	return run.ID, m
}

// onEachStore gives a test the nodes of each kind of installation. Those of a pair have local stores too.
func onEachStore(t *testing.T, test func(*testing.T, []engine.Config)) {
	onEachLog(t, func(t *testing.T, nodes []engine.Config) {
		if len(nodes) > 1 {
			nodes[0].Files = t.TempDir()
			nodes[1].Files = nodes[0].Files
		}
		if strings.HasPrefix(nodes[0].Log, "postgres") {
			nodes[0].Views = testservers.Redis(t).URL
		}
		test(t, nodes)
	})
}

func TestNothingOfAnErasedRequestOrPersonIsLeftInAnyStore(t *testing.T) {
	onEachStore(t, func(t *testing.T, configs []engine.Config) {
		ctx, nodes := t.Context(), Pluck(configs, func(config engine.Config) Node { return Open(t, config) })
		n, other := nodes[0], nodes[len(nodes)-1]
		deployMarked(n)
		id, gone := runMarked(n)
		keptID, kept := runMarked(n)
		markPerson(n, gone)
		Equal(t, len(Must(n.Parked(ctx, api.Paging{})).Items), 2)
		OK(t, other.Settle(ctx))
		seal, before := Must(n.Seal(ctx)), everythingIn(n, configs...)
		for place := range gone {
			// A caller's idempotency key is never stored at all.
			isKey := strings.HasSuffix(place, "'s key")
			if found := (markers{place: gone[place]}).in(before); len(found) == 0 != isKey {
				t.Errorf("before the erasure, %s is found in %v", place, found)
			}
		}

		physical := !strings.HasPrefix(configs[0].Log, "esdb")
		Equal(t, Must(n.EraseInstance(ctx, id, api.Erase{Reason: "asked"})), api.Erased{Instances: 2, Physical: physical})
		Must(n.EraseUser(ctx, "leaver", api.EraseUser{Reason: "left"}))
		Equal(t, gone.in(everythingIn(n, configs[0])), nil)
		OK(t, other.Settle(ctx))
		after := everythingIn(other, configs...)
		Equal(t, gone.in(after), nil)
		Equal(t, len(kept.in(after)) > len(kept), true)

		Refused(t, Failure(other.Instance(ctx, id)), api.NotFound)
		Equal(t, Pluck(Must(other.Parked(ctx, api.Paging{})).Items, func(w api.ParkedWork) string { return w.InstanceID }),
			[]string{keptID})
		verdict := Must(other.Verify(ctx, seal))
		Equal(t, verdict.Fault, "")
		Equal(t, Pluck(verdict.Erased.By, func(e api.ErasureTally) string { return e.Actor + ": " + e.Reason }),
			[]string{"admin: asked", "admin: left"})
		answers := answersOf(n)
		Must(n.Rebuild(ctx))
		Equal(t, answersOf(n), answers)
	})
}

// markPerson leaves a disabled person of whom another's request has recorded something.
func markPerson(n Node, m markers) {
	ctx := n.T.Context()
	Must(n.PutUser(ctx, "leaver", api.PutUser{Name: m.at("a former name"), Password: "their password"}))
	Must(n.PatchUser(ctx, "leaver", api.PatchUser{
		Name: new(m.at("a person's name")), Email: new(m.at("an address") + "@mail.example"),
		Attributes: model.Variables{"badge": m.at("an attribute")},
	}))
	n.Deploy("asks", Chain(model.Node{
		ID: "look", Type: model.Set, Values: map[string]model.Expression{"known": `user("leaver").name != ""`},
	}, Task("a")))
	n.Begin("asks")
	Must(n.PatchUser(ctx, "leaver", api.PatchUser{Disabled: new(true)}))
}

// Rows that are moved while a tree grows leave copies behind, which only many rows bring about.
func TestRetentionLeavesNothingAmongManyThatStay(t *testing.T) {
	t.Parallel()
	config, gone := engine.Config{Data: t.TempDir()}, markers{}
	n, ctx, m := Open(t, config), t.Context(), Chain(Task("a"))
	m.Inputs = []model.Field{{Name: "why"}}
	n.Deploy("goes", m)
	n.Deploy("stays", m)
	Must(n.EraseInstance(ctx, Must(n.CancelInstance(ctx, n.Begin("goes").ID, "")).ID, asked)) // The next is not the first.
	texts := make([]string, *erasures)
	for i := range texts {
		texts[i] = newMarker()
		if i%2 == 0 {
			gone[fmt.Sprint("request ", i)] = texts[i]
		}
	}
	for from := 0; from < len(texts); from += 50 {
		InParallel(t, 50, func(j int) error {
			i := from + j
			run := Must(n.StartInstance(ctx, api.StartInstance{
				DefinitionID: []string{"goes", "stays"}[i%2], Name: texts[i], BusinessKey: texts[i],
				Variables: model.Variables{"why": texts[i]},
			}))
			return Failure(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: texts[i]}))
		})
		Must(n.Instances(ctx, api.InstanceQuery{}))
	}
	Must(n.SetRetention(ctx, "goes", api.SetRetention{After: "1ms"}))
	for left := true; left; left = len(n.List(api.InstanceQuery{DefinitionID: "goes"})) > 0 {
		OK(t, n.Settle(ctx))
	}
	OK(t, n.Settle(ctx))
	Equal(t, gone.in(everythingIn(n, config)), nil)
	Equal(t, len(n.List(api.InstanceQuery{})), len(texts)/2)
}
