package commands_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func withReceipt() model.Model {
	m := Chain(Task("a"))
	m.Inputs = []model.Field{{Name: "receipt", Type: "file"}}
	return m
}

func uploaded(t *testing.T, who api.Service, content string) string {
	return Must(who.UploadFile(t.Context(), api.Upload{Name: "a.txt", Content: strings.NewReader(content)})).ID
}

func startWith(t *testing.T, who api.Service, file string) (api.Instance, error) {
	return who.StartInstance(t.Context(),
		api.StartInstance{DefinitionID: "d", Variables: model.Variables{"receipt": file}})
}

func isStored(c *Cluster, id string) bool {
	content, err := c.Files.Open(c.T.Context(), blobs.KeyOf("default", id))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	OK(c.T, errors.Join(err, content.Close()))
	return true
}

func TestOnlyItsUploaderAttachesAFileAndOnlyReadersGetIt(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("d", withReceipt())
	n.In("other").Deploy("d", withReceipt())
	ctx, lin := t.Context(), n.As("", "lin")
	file, unattached := uploaded(t, lin, "paid"), uploaded(t, lin, "not sent")
	for _, other := range []api.Service{n.As("", "eve"), n.As("other", "lin"), n.Service} {
		Refused(t, Failure(startWith(t, other, file)), api.InvalidInput)
	}
	id := Must(startWith(t, lin, file)).ID

	download := Must(n.As("", "ana").OpenFile(ctx, id, file))
	defer download.Content.Close()
	Equal(t, string(Must(io.ReadAll(download.Content))), "paid")
	Refused(t, Failure(n.As("", "eve").OpenFile(ctx, id, file)), api.NotFound)
	Refused(t, Failure(n.Admin("other").OpenFile(ctx, id, file)), api.NotFound)
	Refused(t, Failure(n.Admin("other").OpenStoredFile(ctx, file)), api.NotFound)
	Refused(t, Failure(n.OpenFile(ctx, id, unattached)), api.NotFound)
}

func TestAnUploadIsRefusedForItsNameOrSizeOrWithoutAStore(t *testing.T) {
	n := Open(t, engine.Config{MaxFileBytes: 4})
	send := func(name, content string, size int64) error {
		return Failure(n.UploadFile(t.Context(), api.Upload{Name: name, Content: strings.NewReader(content), Size: size}))
	}
	for _, name := range []string{"", " ", "a\r\nb", "\xff", strings.Repeat("长", 256)} {
		Refused(t, send(name, "a", 0), api.InvalidRequest)
	}
	Refused(t, send("a", "12345", 5), api.TooLarge)
	Equal(t, len(n.Feed(api.EventQuery{})), 0)
	Refused(t, send("a", "12345", 0), api.TooLarge)
	OK(t, send("a", "1234", 0))

	log := Must(stores.OpenLog(t.Context(), stores.Memory, "", Quiet))
	views := Must(stores.OpenViews(t.Context(), stores.Memory, "", Quiet))
	n = NodeOf(t, Must(engine.Start(engine.Config{Log: "shared:", Logger: Quiet}, log, views)))
	Contains(t, RefusalOf(t, send("a", "a", 0), api.WrongState).Detail, "--files")
}

// days is a cluster in a synctest bubble, whose nodes share a clock that jumps.
type days struct {
	*Cluster
	clock *flowledgertest.Clock
}

func newDays(t *testing.T) days {
	c := days{NewCluster(t, 0), flowledgertest.NewClock()}
	c.Nodes = []Node{c.NodeWith(c.clock)}
	return c
}

func (c days) jump(by time.Duration) {
	Pass(time.Second)
	c.clock.Advance(by)
	Pass(time.Second)
}

// withoutAlarms wakes nobody, so that what its node does can race with another's alarms.
type withoutAlarms struct{ *flowledgertest.Clock }

func (withoutAlarms) WakeAt(time.Time, func()) func() { return func() {} }

func TestAnUploadThatNothingTookIsRemovedAfterADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newDays(t)
		lin := c.Nodes[0].As("", "lin")
		early := uploaded(t, lin, "before the tenant has any definition")
		c.jump(time.Hour)
		OK(t, c.Nodes[0].Close())
		c.Nodes = []Node{c.NodeWith(c.clock), c.NodeWith(c.clock)}
		c.jump(upload.Lifetime - time.Hour + time.Second)
		Equal(t, isStored(c.Cluster, early), false)

		c.Nodes[0].Deploy("d", withReceipt())
		lin = c.Nodes[0].As("", "lin")
		taken, left := uploaded(t, lin, "a"), uploaded(t, lin, "b")
		Must(startWith(t, c.Nodes[1].As("", "lin"), taken))
		c.jump(upload.Lifetime - time.Second)
		Equal(t, []bool{isStored(c.Cluster, taken), isStored(c.Cluster, left)}, []bool{true, true})
		c.jump(2 * time.Second)
		Equal(t, []bool{isStored(c.Cluster, taken), isStored(c.Cluster, left)}, []bool{true, false})
		Refused(t, Failure(startWith(t, lin, left)), api.InvalidInput)
		Must(startWith(t, lin, taken))
		Equal(t, Must(c.Nodes[1].Verify(t.Context(), nil)).Files, 1)
	})
}

// holdBack makes the next append of a type of event wait until the function that it gives is called.
func holdBack(c *Cluster, eventType string) (letGo func()) {
	free := make(chan struct{})
	c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
		if batch[0].Type == eventType {
			<-free
		}
		return nil
	})
	return func() {
		close(free)
		synctest.Wait()
	}
}

func TestOfAnAttachAndARemovalOnTwoNodesOnlyOneSucceeds(t *testing.T) {
	for held, wantKept := range map[string]bool{"FileRemoved": true, "FileAttached": false, "InstanceStarted": true} {
		synctest.Test(t, func(t *testing.T) {
			c := newDays(t)
			c.Nodes[0].Deploy("d", withReceipt())
			lin := c.NodeWith(withoutAlarms{c.clock}).As("", "lin")
			file := uploaded(t, lin, "a")
			letGo := holdBack(c.Cluster, held)
			c.jump(upload.Lifetime - time.Second)
			if held == "FileRemoved" {
				c.jump(2 * time.Second)
			}
			var refusal error
			go func() { refusal = Failure(startWith(t, lin, file)) }()
			c.jump(2 * time.Second)
			letGo()
			c.jump(2 * upload.Lifetime)
			Equal(t, []bool{refusal == nil, isStored(c.Cluster, file)}, []bool{wantKept, wantKept})
		})
	}
}

func TestAReadModelThatIsBehindRemovesNoFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newDays(t)
		c.Nodes[0].Deploy("d", withReceipt())
		lin := c.Nodes[0].As("", "lin")
		file := uploaded(t, lin, "a")
		c.jump(time.Hour)
		// From now on the views keep the first expiry, whatever happens.
		c.Inject(func(call string) Fault { return map[string]Fault{"put": Lies}[call] })
		Must(startWith(t, lin, file))
		c.jump(upload.Lifetime - time.Minute)
		c.Heal()
		Must(c.Nodes[0].Rebuild(t.Context()))
		c.jump(2 * upload.Lifetime)
		Equal(t, isStored(c.Cluster, file), true)
	})
}

func TestWhatAFailureLeavesOfAnUploadOrAnAttachExpires(t *testing.T) {
	for _, lost := range []string{"FileUploaded", "InstanceStarted"} {
		synctest.Test(t, func(t *testing.T) {
			c := newDays(t)
			c.Nodes[0].Deploy("d", withReceipt())
			c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
				return map[string]error{lost: errors.New("the disk is gone")}[batch[0].Type]
			})
			file, err := c.Nodes[0].UploadFile(t.Context(), api.Upload{Name: "a", Content: strings.NewReader("a")})
			if err == nil {
				_, err = startWith(t, c.Nodes[0], file.ID)
			}
			Refused(t, err, api.Unavailable)
			_, _, id := events.Stream(c.Nodes[0].Feed(api.EventQuery{Type: "UploadBegun"})[0].Stream).Parts()
			Equal(t, isStored(c.Cluster, id), true)
			c.jump(upload.Lifetime + time.Second)
			Equal(t, isStored(c.Cluster, id), false)
		})
	}
}

func TestBytesThatCannotBeDeletedAreParked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newDays(t)
		file := uploaded(t, c.Nodes[0], "a")
		OK(t, c.Nodes[0].Close())
		store := c.Files
		c.Files = nil
		forgetful := c.NodeWith(c.clock)
		c.jump(upload.Lifetime)
		work := Must(forgetful.Parked(t.Context(), api.Paging{})).Items[0]
		Equal(t, []string{work.Subscriber, work.FileID}, []string{"files", file})
		c.Files = store
		Equal(t, Must(c.NodeWith(c.clock).RetryParked(t.Context(), work.ID)).Done, 1)
		Equal(t, isStored(c.Cluster, file), false)
	})
}
