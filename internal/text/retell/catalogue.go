package retell

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The files' keys are formats as the engine's source has them. In their values {1} is the first argument, and
// {1:person} is that argument's name. A value may leave arguments out.
//
// The Chinese has every format. The English has those that would show an id, or speak of the API.
//
//go:embed chinese/*.json english.json
var files embed.FS

func readWordings(pattern string) (wordings map[string]string) {
	names, _ := fs.Glob(files, pattern) // The patterns are well formed.
	for _, name := range names {
		data, _ := files.ReadFile(name) // It has just been listed.
		if err := json.Unmarshal(data, &wordings); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return wordings
}

// verb is how a format writes an argument.
type verb int

const (
	// part may be a message itself.
	part verb = iota
	// excerpt is someone else's text, which formats cut short.
	excerpt
	quotation
	number
)

// format is one of the engine's, taken apart. It has a literal before, between and after its verbs.
type format struct {
	literals []string
	verbs    []verb
	// size is that of the literals together.
	size int
	// vague marks one such as "%s or %s", which is found in any English.
	vague            bool
	english, chinese string
}

var formats = sync.OnceValue(func() (all []*format) {
	english, chinese := readWordings("english.json"), readWordings("chinese/*.json")
	for _, source := range slices.Sorted(maps.Keys(chinese)) {
		f := parseFormat(source)
		f.english, f.chinese = cmp.Or(english[source], f.english), chinese[source]
		all = append(all, f)
	}
	slices.SortStableFunc(all, func(a, b *format) int { return cmp.Compare(b.precedence(), a.precedence()) })
	return all
})

// precedence decides between two readings that explain as much. A label, as in "row %d: %s", is put before a whole
// message, and short formats are put into long ones.
func (f *format) precedence() int {
	last := len(f.literals) - 1
	if f.literals[0] != "" && f.literals[last] == "" && strings.HasSuffix(f.literals[last-1], ": ") {
		return longestMessage + f.size
	}
	return f.size
}

var verbPattern = regexp.MustCompile(`%%|%(\.\d+)?(?:\[\d\])?([svwqdfT])`)

func parseFormat(source string) *format {
	f, literal, end := &format{}, "", 0
	for _, at := range verbPattern.FindAllStringIndex(source, -1) {
		written := source[at[0]:at[1]]
		literal, end = literal+source[end:at[0]], at[1]
		if written == "%%" {
			literal += "%"
			continue
		}
		f.literals, f.verbs, literal = append(f.literals, literal), append(f.verbs, verbOf(written)), ""
	}
	f.literals = append(f.literals, literal+source[end:])

	for i, literal := range f.literals {
		if i > 0 {
			f.english += fmt.Sprintf("{%d}", i)
		}
		f.english += inOfficeWords(literal)
	}
	words := strings.Join(f.literals, "")
	f.size, f.vague = len(words), len(strings.Fields(words)) < 3 && !strings.Contains(words, ":")
	return f
}

func verbOf(written string) verb {
	switch {
	case strings.HasSuffix(written, "q"):
		return quotation
	case strings.HasSuffix(written, "d"), strings.HasSuffix(written, "f"):
		return number
	case strings.Contains(written, "."):
		return excerpt
	}
	return part
}

// mayEnd is a quick test of whether a text can be what follows the first literal.
func (f *format) mayEnd(rest string) bool {
	return !slices.ContainsFunc(f.literals[1:], func(literal string) bool { return !strings.Contains(rest, literal) })
}

var (
	engineWord  = regexp.MustCompile(`(^|\s)(an instance|instance|work item|definition)(s?\b)`)
	officeWords = map[string]string{
		"an instance": "a request", "instance": "request", "work item": "step", "definition": "workflow",
	}
)

func inOfficeWords(text string) string {
	return engineWord.ReplaceAllStringFunc(text, func(found string) string {
		parts := engineWord.FindStringSubmatch(found)
		return parts[1] + officeWords[parts[2]] + parts[3]
	})
}
