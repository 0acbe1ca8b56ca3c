package index

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// link is a row of links, for the instance in hand.
type link struct {
	who        string
	item, kind int64
}

func (c *changed) putLink(l link, place int64, covers string) {
	c.rows.put(links, l.who, c.ord, l.item, l.kind, place, covers)
}

// lastingLinks gives the links, with their places, that an instance has gained for good since an earlier state,
// and by the forwards made meanwhile. One that is gained twice, as when an item comes back, has the later place.
func (c *changed) lastingLinks(now, since *instance.State, forwards []forward) map[link]int64 {
	places, linked := map[link]int64{}, map[string]bool{}
	add := func(l link, place int64) {
		if l.kind != reads || !linked[l.who] {
			places[l] = max(places[l], place)
		}
		linked[l.who] = true
	}
	for _, f := range forwards {
		add(link{c.tenant.user(f.by), c.opened[f.item-1], finished}, f.position)
	}
	if !since.Ended() {
		for _, item := range now.CutOff() {
			for _, who := range values.Union(nil, c.tenant.people(item.Holders())) {
				add(link{who, c.ordOf(&item), cutOff}, c.ordOf(&item))
			}
		}
	}
	closed, from := now.ClosedItems(), len(since.ClosedItems())
	for i := from; i < len(closed); i++ {
		if item := &closed[i]; item.Status == api.ItemFinished && item.Skipped == "" {
			for _, user := range values.Union([]string{item.By}, []string{cmp.Or(item.OnBehalfOf, item.By)}) {
				add(link{c.tenant.user(user), c.ordOf(item), finished}, c.closed[i])
			}
		}
	}
	had := events.ItemNumber(len(since.Items) + from)
	for _, list := range [...][]instance.Item{closed[from:], now.Items} {
		for i := range list {
			if item := &list[i]; item.Number > had {
				for _, who := range values.Union(nil, c.tenant.people(item.CC)) {
					add(link{who, c.ordOf(item), copied}, c.ordOf(item))
				}
			}
		}
	}
	all, earlier := now.Readers(), since.Readers()
	readers := events.People{UserIDs: all.UserIDs[len(earlier.UserIDs):], GroupIDs: all.GroupIDs[len(earlier.GroupIDs):]}
	if !since.Exists() {
		add(link{who: c.tenant.user(now.Starter)}, 0)
	}
	for _, who := range c.tenant.people(readers) {
		add(link{who: who}, 0)
	}
	return places
}

// holderLinks gives the links of the people who hold a state's open items.
func (c *changed) holderLinks(s *instance.State) map[link]*instance.Item {
	held := map[link]*instance.Item{}
	for i := range s.Items {
		for _, who := range c.tenant.people(s.Items[i].Holders()) {
			held[link{who, c.ordOf(&s.Items[i]), holds}] = &s.Items[i]
		}
	}
	return held
}

func (c *changed) writeLinks(g *graph.Graph) {
	for l, place := range c.lastingLinks(c.state, c.before, c.forwards[c.forwardsBefore:]) {
		c.putLink(l, place, "")
	}
	before, now := c.holderLinks(c.before), c.holderLinks(c.state)
	for l := range before {
		if now[l] == nil {
			c.rows.delete(links, l.who, c.ord, l.item, l.kind)
		}
	}
	barredFrom := c.writeBarred(g)
	// Whom a delegate may stand in for changes only with those who are barred, or with the model.
	allAnew := len(barredFrom) > 0 || c.before.Model != c.state.Model
	for l, item := range now {
		if before[l] == nil || allAnew {
			c.putLink(l, l.item, c.covers(g, item, l.who, barredFrom[l.item]))
		}
	}
}

// covers is the definition, if a holder's delegate may act on their item.
func (c *changed) covers(g *graph.Graph, item *instance.Item, holder string, barredPeople []string) string {
	if !c.state.Delegable(item, g) || slices.Contains(barredPeople, holder) {
		return ""
	}
	return c.state.DefinitionID
}

// writeBarred gives what it has written, by item.
func (c *changed) writeBarred(g *graph.Graph) map[int64][]string {
	if len(c.before.Items) > 0 {
		c.rows.clear(c.ord, barred)
	}
	written := map[int64][]string{}
	for i := range c.state.Items {
		item := c.ordOf(&c.state.Items[i])
		for _, user := range c.state.Barred(&c.state.Items[i], g) {
			c.rows.put(barred, c.ord, item, c.tenant.user(user))
			written[item] = append(written[item], c.tenant.user(user))
		}
	}
	return written
}

// deleteLinks names every link that the instance can have, however its events fell into batches.
func (c *changed) deleteLinks() {
	gone := map[link]bool{}
	for l := range c.lastingLinks(c.before, instance.New(""), c.forwards[:c.forwardsBefore]) {
		gone[l], gone[link{who: l.who}] = true, true
	}
	for l := range c.holderLinks(c.before) {
		gone[l] = true
	}
	for l := range gone {
		c.rows.delete(links, l.who, c.ord, l.item, l.kind)
	}
}

// writeAudiences gives the audience of each restricted field and column. Those that the same nodes see share one.
func (c *changed) writeAudiences(g *graph.Graph) map[string]string {
	restrictions := c.state.Restrictions(g)
	if c.before.Exists() && (len(restrictions) > 0 || c.before.Model != c.state.Model) {
		c.rows.clear(c.ord, audiences, secrets)
	}
	if len(restrictions) == 0 {
		return nil
	}
	byField, written, atNode := map[string]string{}, map[string]bool{}, c.state.Audiences(g)
	for name, nodes := range restrictions {
		digest := sha256.Sum256(fmt.Appendf(nil, "%q", nodes))
		audience := base64.RawStdEncoding.EncodeToString(digest[:12])
		byField[name] = audience
		if !written[audience] {
			written[audience] = true
			for m := range c.membersOf(g, nodes, atNode) {
				c.rows.put(audiences, c.ord, audience, m.who, m.item, []byte(cmp.Or(m.excluded, listed())), m.covers)
			}
		}
	}
	return byField
}

// member is a row of audiences, for the audience in hand.
type member struct {
	who              string
	item             int64
	excluded, covers string
}

func (c *changed) membersOf(g *graph.Graph, nodes []string, atNode map[string]instance.Audience) map[member]bool {
	found := map[member]bool{}
	for _, node := range nodes {
		for _, user := range atNode[node].UserIDs {
			found[member{who: c.tenant.user(user)}] = true
		}
		for _, group := range atNode[node].GroupIDs {
			found[member{who: c.tenant.group(group), excluded: listed(atNode[node].Excluded...)}] = true
		}
	}
	for i := range c.state.Items {
		item := &c.state.Items[i]
		if slices.Contains(nodes, item.Node) && c.state.Delegable(item, g) {
			for _, user := range item.Holders().UserIDs {
				found[member{who: c.tenant.user(user), item: c.ordOf(item), covers: c.state.DefinitionID}] = true
			}
		}
	}
	return found
}

// listed writes ids so that one is found among them as bytes. No id holds a slash.
func listed(ids ...string) string { return "/" + strings.Join(ids, "/") + "/" }
