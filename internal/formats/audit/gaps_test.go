package audit

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

func TestOnlyAnErasureInItsChainExcusesMissingData(t *testing.T) {
	why := events.Ground{Reason: "asked"}
	said, read := &events.CommentAdded{Text: "x"}, &events.OrganisationConsulted{}
	whole, part := &events.InstanceErased{Ground: why}, &events.DataErased{Ground: why}
	for name, c := range map[string]struct {
		facts  []events.Fact
		erased []int
		want   string
	}{
		"covered":                {[]events.Fact{said, read, whole}, []int{0, 1}, "2 by ana: asked"},
		"covered in part":        {[]events.Fact{said, read, part}, []int{1}, "1 by ana: asked"},
		"not yet carried out":    {[]events.Fact{said, whole}, nil, "0 by ana: asked"},
		"with no erasure":        {[]events.Fact{said, said}, []int{0}, "no erasure covers them"},
		"beyond the part":        {[]events.Fact{said, read, part}, []int{0, 1}, "no erasure covers them"},
		"after the erasure":      {[]events.Fact{part, read}, []int{1}, "no erasure covers them"},
		"by another kind's":      {[]events.Fact{said, &events.UserErased{Ground: why}}, []int{0}, "no erasure covers them"},
		"the erasure's own data": {[]events.Fact{part, whole}, []int{0}, "which no erasure does"},
	} {
		chain, err := events.Chain("t/instance/i", events.Tail{}, events.Stamp{At: time.Unix(1, 0), Actor: "ana"}, c.facts)
		if err != nil {
			t.Fatal(err)
		}
		for _, i := range c.erased {
			chain[i].Erase()
		}
		read := func(visit func(*events.Event, place) error) error {
			for i := range chain {
				if err := visit(&chain[i], place{}); err != nil {
					return err
				}
			}
			return nil
		}
		verdict, err := verify(read, read, nil, nil)
		got := []byte(verdict.Fault)
		for _, tally := range cmp.Or(verdict.Erased, &api.ErasedEvents{}).By {
			got = fmt.Appendf(got, "%d by %s: %s", tally.Events, tally.Actor, tally.Reason)
		}
		if err != nil || !strings.Contains(string(got), c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}
