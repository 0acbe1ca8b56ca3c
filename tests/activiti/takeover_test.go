package activiti_test

import (
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

var takeovers = flag.Int("takeovers", 8, "how many seeded runs to take over from each engine and database")

// farZone is far from UTC, so that a time which is read in another zone shows.
const farZone = "Asia/Shanghai"

func onPostgres(t testing.TB) database {
	server := testservers.Postgres(t)
	OK(t, server.Exec("ALTER DATABASE postgres SET synchronous_commit = off"))
	jdbc := "jdbc:postgresql://" + Must(url.Parse(server.URL)).Host + "/postgres?user=postgres"
	return database{dialect: "postgres", jdbc: jdbc, url: server.URL, zone: farZone}
}

func onMySQL(t testing.TB) database {
	server := testservers.MySQL(t)
	OK(t, server.Exec("CREATE DATABASE old CHARACTER SET utf8mb4"))
	jdbc := "jdbc:mariadb://" + server.Address + "/old?user=root"
	return database{dialect: "mysql", jdbc: jdbc, url: "mysql://root@" + server.Address + "/old", zone: farZone}
}

var allPairs = flag.Bool("all-pairs", false, "take each engine over from both databases, not from one")

func TestTakingOverFromEachEngine(t *testing.T) {
	for i, engine := range []string{"activiti5", "activiti6", "activiti7", "flowable6", "flowable7"} {
		for j, name := range []string{"MySQL", "PostgreSQL"} {
			if usual := min(i%3, 1); j != usual && !*allPairs {
				continue
			}
			t.Run(engine+"/"+name, func(t *testing.T) {
				on := []func(testing.TB) database{onMySQL, onPostgres}[j](t)
				old := oldEngine{startJudge(t, engine, on), engine, on}
				t.Run("an office", func(t *testing.T) { testAnOffice(t, old) })
				t.Run("seeded runs", func(t *testing.T) { testSeededRuns(t, old, uint64(i)) })
			})
		}
	}
}

type oldEngine struct {
	judge
	name string
	on   database
}

func (o oldEngine) options() takeover.Options {
	return takeover.Options{
		Options:  activiti.Options{Address: o.on.url, Zone: Must(time.LoadLocation(o.on.zone))},
		Progress: func(string, ...any) {}, OnLeft: func(string, string) {},
	}
}

// testSeededRuns starts a request there, takes it over at some point, and finishes it on both sides. A twin runs here
// from the start: where even that differs, the engines do, and the takeover is not to blame.
func testSeededRuns(t *testing.T, old oldEngine, first uint64) {
	var count tally
	for seed := first * 1000; count.taken < *takeovers && !t.Failed(); seed++ {
		source := generate(seed, true)
		if saysThatItDiffers(source) {
			continue
		}
		old.obey(t, order{Verb: "clear"})
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			refusal := compareRuns(t, old.judge, source, seed, func(c *comparison) string {
				c.runWithTakeover(old, &count)
				return ""
			})
			if t.Failed() || refusal != "" {
				t.Log(refusal, source)
			}
		})
		if seed > first*1000+uint64(10**takeovers) {
			t.Fatal("hardly any run comes as far as a takeover")
		}
	}
	t.Logf("%d taken over; %d of them followed to the end or for %d steps, and %d until the engines differed",
		count.taken, count.taken-count.cutShort, mostSteps, count.cutShort)
}

type tally struct{ taken, cutShort int }

func (c *comparison) runWithTakeover(old oldEngine, count *tally) {
	defer c.cancel()
	defer c.tell(order{Verb: "cancel"}) // Or it would be taken over with the next run.
	theirs, takeAt := c.start(), c.dice.IntN(7)
	for step, goesOn := 0, true; goesOn && step < mostSteps; step++ {
		if c.holds {
			c.takeOver(old, theirs)
			count.taken++
			if difference := c.difference(theirs.ID, theirs); difference != "" && !strings.Contains(c.source, "async") {
				c.t.Error(difference)
			}
			c.holds = false
			theirs = c.tell(order{Verb: "look"})
		}
		if theirs.Failure != "" || c.difference(c.ids[0], theirs) != "" {
			count.cutShort += max(len(c.ids)-1, 0)
			return
		}
		if difference := c.difference(c.ids[len(c.ids)-1], theirs); difference != "" {
			c.t.Error(difference)
			return
		}
		c.holds = step == takeAt
		theirs, goesOn = c.step(theirs)
		c.holds = c.holds && theirs.Failure == ""
	}
}

func (c *comparison) takeOver(old oldEngine, theirs standing) {
	options := old.options()
	options.History = theirs.Ended || c.dice.IntN(2) == 0
	options.OnLeft = func(id, cause string) {
		if id == theirs.ID {
			c.t.Errorf("after\n  %s\nit cannot move: %s", strings.Join(c.steps, "\n  "), cause)
		}
	}
	Must(takeover.Run(c.t.Context(), c.admin(), options))
	if c.t.Failed() {
		c.t.FailNow()
	}
	c.steps, c.ids = append(c.steps, "takeover"), append(c.ids, theirs.ID)
	versions := Must(c.admin().Versions(c.t.Context(), c.model.ID, api.Paging{}))
	Equal(c.t, len(versions.Items), 1)
}
