package graph

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/model"
)

var placeholder = regexp.MustCompile(`\{[^{}/]*\}`)

func nameOf(placeholder string) string { return placeholder[1 : len(placeholder)-1] }

func isDots(segment string) bool {
	plain, _ := url.PathUnescape(segment)
	return plain == "." || plain == ".."
}

func (r *Request) checkPath(prefix string, s subject) {
	fixed := placeholder.ReplaceAllString(r.Path, "x")
	_, badEscape := url.PathUnescape(placeholder.ReplaceAllString(r.Path, "/"))
	switch {
	case strings.Contains(fixed, "://"):
		s.fail("bad_value", "%spath is a whole URL; the connection has the host, so write only what follows it", prefix)
	case strings.ContainsAny(fixed, "?#"):
		s.fail("bad_value", `%spath holds "?" or "#"; put parameters under %[1]squery`, prefix)
	case strings.ContainsAny(fixed, "{}"):
		s.fail("bad_value", "%spath has a brace without its partner; write an input as {name}", prefix)
	case badEscape != nil:
		s.fail("bad_value", `%spath has a "%%" that begins no escape; write %%25`, prefix)
	case slices.ContainsFunc(strings.Split(fixed, "/"), isDots):
		s.fail("bad_value", `%spath has a segment "." or ".."; it must stay below the connection's URL`, prefix)
	}
	used := map[string]bool{}
	for _, found := range placeholder.FindAllString(r.Path, -1) {
		name := nameOf(found)
		if _, given := r.Inputs[name]; !given && !used[name] {
			s.fail("missing_key", "%spath has %.130s, which is not under %[1]sinputs; add it there", prefix, found)
		}
		used[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		if !used[name] {
			s.warn("unused_key", "%sinputs.%.130s is not in the path, so it is not sent; use query or body", prefix, name)
		}
	}
}

// FillPath gives the escaped path for the values of the inputs. It refuses values that would make it another path:
// no escape keeps servers from resolving "..", or from reading an empty segment as none.
func (r *Request) FillPath(inputs model.Variables) (string, error) {
	if r.Path == "" {
		return "", nil
	}
	var path strings.Builder
	for segment := range strings.SplitSeq(strings.TrimPrefix(r.Path, "/"), "/") {
		var filled strings.Builder
		names := placeholder.FindAllString(segment, -1)
		for i, fixed := range placeholder.Split(segment, -1) {
			filled.WriteString(escapeFixed(fixed))
			if i < len(names) {
				filled.WriteString(url.PathEscape(values.Text(inputs[nameOf(names[i])])))
			}
		}
		if len(names) > 0 && (filled.Len() == 0 || isDots(filled.String())) {
			return "", fmt.Errorf("%.130s in the path would be %q, which leads elsewhere; give it a value, then retry",
				segment, filled.String())
		}
		path.WriteString("/" + filled.String())
	}
	return path.String(), nil
}

var unsafeInPath = regexp.MustCompile(`[^-\w.~!$&'()*+,;=:@%]`)

// escapeFixed escapes only what a path cannot hold, so the author's own escapes and punctuation go as written.
func escapeFixed(text string) string { return unsafeInPath.ReplaceAllStringFunc(text, url.PathEscape) }
