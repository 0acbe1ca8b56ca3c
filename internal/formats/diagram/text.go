package diagram

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
)

const (
	font, smallFont = 12.5, 11.0
	lineHeight      = 14
	captionWidth    = 104
	labelWidth      = 116
)

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	return escaped.String()
}

func isWide(r rune) bool { return r >= 0x2E80 }

// advance estimates a character's width in ems, since the font is the viewer's.
func advance(r rune) float64 {
	switch {
	case isWide(r), strings.ContainsRune("mwMW@%…", r):
		return 1
	case strings.ContainsRune("ijlft.,:;'|! ()", r):
		return 0.36
	case r >= 'A' && r <= 'Z':
		return 0.72
	}
	return 0.61
}

func widest(lines []string, size float64) (width float64) {
	for _, line := range lines {
		ems := 0.0
		for _, r := range line {
			ems += advance(r)
		}
		width = max(width, ems*size)
	}
	return width
}

// wrap breaks text between words, or anywhere in Chinese, and ends with an ellipsis what does not fit.
func wrap(text string, width, size float64, maxLines int) (lines []string) {
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(rest) > 0 {
		end, lastBreak := 0, 0
		for used := 0.0; end < len(rest); end++ {
			if rest[end] == ' ' || isWide(rest[end]) {
				lastBreak = end
			}
			used += advance(rest[end]) * size
			if used > width && end > 0 {
				break
			}
		}
		switch {
		case end == len(rest):
		case len(lines) >= maxLines-1:
			return append(lines, strings.TrimSpace(string(rest[:end-1]))+"…")
		case lastBreak > 0:
			end = lastBreak
		}
		lines = append(lines, strings.TrimSpace(string(rest[:end])))
		rest = rest[end:]
	}
	return lines
}

// caption is what stands in or under a node.
func caption(n *graph.Node) string {
	switch {
	case n.Name != "":
		return n.Name
	case shapeOf(n) == card:
		return n.ID
	}
	switch spec := n.Spec.(type) {
	case *graph.Timer:
		return cmp.Or(string(spec.After), string(spec.Every), spec.Cron)
	case *graph.Message:
		return spec.Name
	case *graph.Send:
		return spec.Message
	case *graph.Error:
		return spec.Code
	case *graph.Escalate:
		return spec.Code
	case *graph.Escalation:
		return spec.Code
	case *graph.Compensate:
		return strings.TrimSpace("undo " + spec.Target)
	case *graph.End:
		return cmp.Or(spec.Error, string(spec.Outcome))
	}
	return ""
}

// detail is the small line under a card's name.
func detail(n *graph.Node) string {
	parts := []string{string(n.Type), ""}
	switch spec := n.Spec.(type) {
	case *graph.Task:
		parts[1] = peopleOf(spec)
		if spec.Personal() {
			parts[0] = string(spec.Mode)
		}
	case *graph.Service:
		parts[1] = spec.Job
	case *graph.HTTP:
		parts[1] = spec.Connection
	case *graph.Call:
		parts[1] = spec.DefinitionID
	}
	if n.Each != nil {
		parts[0] += " for each"
	}
	return strings.TrimSuffix(strings.Join(parts, " · "), " · ")
}

// peopleOf names the first few of a task's people.
func peopleOf(task *graph.Task) string {
	var people []string
	for _, rule := range task.Candidate {
		people = slices.Concat(people, rule.UserIDs, rule.GroupIDs, rule.DepartmentIDs)
		if other := cmp.Or(rule.Participant, string(rule.Expression), string(rule.GroupExpression)); other != "" {
			people = append(people, other)
		}
		if len(people) > 8 {
			break
		}
	}
	return cmp.Or(strings.Join(people, ", "), string(task.Assignee))
}

// lineLabel can name an attached node, for which a layout of ours has no room elsewhere.
func lineLabel(line *graph.Line, laidOut bool) []string {
	label := line.Name
	if label == "" && laidOut {
		label = strings.TrimSpace(string(line.On) + " " + string(line.Condition))
		if line.Default {
			label = strings.TrimSpace(string(line.On) + " otherwise")
		}
		if label == "" && isOnBorder(line.From) {
			label = caption(line.From)
		}
	}
	return wrap(cmp.Or(label, string(line.On)), labelWidth, smallFont, 2)
}
