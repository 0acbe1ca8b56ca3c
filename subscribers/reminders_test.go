package subscribers_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func reminders(n Node) int { return len(n.Feed(api.EventQuery{Type: "WorkItemsReminded"})) }

func TestRemindersOutlastADeadlineThatFallsDueWithTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, task := Open(t, engine.Config{}), Task("a")
		task.Remind, task.Deadline = &model.Remind{Every: "1m", Times: 3}, &model.Deadline{After: "1m"}
		n.Deploy("d", Chain(task))
		id := n.Begin("d").ID
		for _, want := range []int{1, 2, 3, 3} {
			Pass(time.Minute + time.Second)
			Equal(t, reminders(n), want)
		}
		Equal(t, n.Settled(id).WorkItems[0].Overdue, true)
	})
}

func TestAReminderWakesTheClockByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, task := Open(t, engine.Config{}), Task("a")
		task.Remind = &model.Remind{Every: "1s", Times: 2}
		n.Deploy("d", Chain(task))
		Pass(time.Second)
		n.Begin("d")
		Pass(3 * time.Second)
		Equal(t, reminders(n), 2)
	})
}

func TestTheStartersReminderReachesThoseWhomChildrenWaitFor(t *testing.T) {
	n := Open(t, engine.Config{})
	n.Deploy("inner", Activity(Task("a")))
	n.Deploy("middle", Activity(Call("inner")))
	n.Deploy("outer", Chain(Call("middle")))
	lin := n.As("", "lin")
	id := Must(lin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "outer"})).ID
	Equal(t, n.Settled(id).Remindable, true)
	Equal(t, Must(lin.RemindInstance(t.Context(), id)).Remindable, false)
	n.Settled(id)
	Equal(t, reminders(n), 1)
	Equal(t, string(n.Feed(api.EventQuery{Type: "WorkItemsReminded"})[0].Data), `{"items":[1],"by":"lin"}`)

	inner := n.List(api.InstanceQuery{DefinitionID: "inner"})[0].ID
	Refused(t, Failure(lin.RemindInstance(t.Context(), inner)), api.TooManyRequests)
}
