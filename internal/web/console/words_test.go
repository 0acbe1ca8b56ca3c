package console_test

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

// jargon is what no page says to a person, by kind.
var jargon = map[string]*regexp.Regexp{
	"an engine's word": regexp.MustCompile(`(?i:\b(instances?|definitions?|nodes?|work ?items?|incidents?|faulted|` +
		`re-?pin(s|ned)?|business ?keys?|has a voice)\b)|^Running$|实例|流程定义|节点|工作项`),
	"an event's type": regexp.MustCompile(`\b([A-Z][a-z]+)+[A-Z][a-z]+(ed|Set|Left|Began)\b`),
	"a rule":          regexp.MustCompile(`\b(manager|head|department)\(\w*`),
	"a raw duration":  regexp.MustCompile(`\b(\d+(\.\d+)?(ms|[hmsd]))+\b|\bP(T?\d+[DHMS])+\b`),
	"a byte count":    regexp.MustCompile(`\d{4,} ?(bytes|字节)`),
	"a raw time":      regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d`),
	"a made-up id":    regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-|\b[0-9a-f]{24,}\b`),
}

var (
	// forMachines matches what a page sets as code, and so does not offer as words.
	forMachines = regexp.MustCompile(`(?s)<pre\b.*?</pre>|<code\b.*?</code>|<textarea\b.*?</textarea>|` +
		`<ins>.*?</ins>|<del>.*?</del>`)
	spokenAttribute = regexp.MustCompile(` (?:title|aria-label|placeholder|alt|data-label|data-confirm)="([^"]*)"`)
	tag             = regexp.MustCompile(`<[^>]*>`)
	// aroundName matches what stands between a name and the rest of its text.
	aroundName = regexp.MustCompile(` · | → |[“”"()（）、]|, | v\d+$`)
)

// pagesOfIDs are those on which an id is the thing that is edited, or that a model refers to.
var pagesOfIDs = regexp.MustCompile(
	`^(editor|new-definition|diff|registry|(new-)?(package|webhook|connection|decision))`,
)

// textsOf gives each piece of a page that a person reads or hears.
func textsOf(page string) (texts []string) {
	page = forMachines.ReplaceAllString(page, "<code>")
	pieces := tag.Split(page, -1)
	for _, found := range spokenAttribute.FindAllStringSubmatch(page, -1) {
		pieces = append(pieces, found[1])
	}
	for _, piece := range pieces {
		texts = append(texts, strings.Join(strings.Fields(html.UnescapeString(piece)), " "))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// jargonIn names the kinds of jargon in a text. The ids are those of things that have names.
func jargonIn(text string, ids map[string]bool) (kinds []string) {
	for kind, pattern := range jargon {
		if pattern.MatchString(text) {
			kinds = append(kinds, kind)
		}
	}
	if slices.ContainsFunc(aroundName.Split(text, -1), func(part string) bool { return ids[strings.TrimSpace(part)] }) {
		kinds = append(kinds, "an id")
	}
	return kinds
}

// namedIDs gives the ids of the workflows and steps that have a name, unless something else goes by that very word.
func (o *office) namedIDs() map[string]bool {
	ids, shown := map[string]bool{}, map[string]bool{}
	note := func(id, name string) {
		if name == "" {
			name = id
		}
		ids[id], shown[name] = true, true
	}
	for _, listed := range must(o.admin.Definitions(o.t.Context(), api.DefinitionQuery{})).Items {
		version := o.definition(listed.DefinitionID, api.Latest)
		note(version.DefinitionID, version.Name)
		for node := range version.Model.AllNodes() {
			note(node.ID, node.Name)
			shown[node.Job] = true // A type of job has no other name.
		}
	}
	for _, group := range must(o.admin.Groups(o.t.Context(), api.Paging{})).Items {
		shown[group.ID] = true
	}
	for name := range shown {
		delete(ids, name)
	}
	return ids
}

// checkWords fails on the engine's words, and on ids, durations and sizes as a machine writes them.
func (o *office) checkWords(pages map[string]string) {
	ada, named := o.as("ada"), o.namedIDs()
	where := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		ids := named
		if pagesOfIDs.MatchString(name) {
			ids = nil
		}
		for _, language := range []string{"en", "zh"} {
			for _, text := range textsOf(ada.with("Accept-Language", language).reach(pages[name]).is(http.StatusOK).html) {
				for _, kind := range jargonIn(text, ids) {
					finding := fmt.Sprintf("%s in %.140q", kind, text)
					where[finding] = append(where[finding], name)
				}
			}
		}
	}
	for _, finding := range slices.Sorted(maps.Keys(where)) {
		o.t.Errorf("%s, on %s", finding, strings.Join(slices.Compact(where[finding]), " "))
	}
}

func TestJargonIsToldFromPeoplesWords(t *testing.T) {
	t.Parallel()
	ids := map[string]bool{"boss": true}
	for page, want := range map[string]int{
		"<p>At most 2880m</p>": 1, "<text>task · manager(starter)</text>": 1, "<p>1200 bytes</p>": 1,
		`<a title="Cancel this instance">x</a>`: 1, "<p>Stopped at “boss”</p>": 1, "<b>WorkItemOpened</b>": 1,
		"<p>流程实例</p>":                               1,
		"<p>Ask the boss within 2 days, 1.2 KB</p>": 0, "<code>instance/boss</code>": 0,
	} {
		var found []string
		for _, text := range textsOf(page) {
			found = append(found, jargonIn(text, ids)...)
		}
		equal(t, "the jargon in "+page, len(found), want)
	}
}
