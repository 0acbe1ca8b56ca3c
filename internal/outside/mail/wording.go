package mail

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/queries/letters"
)

// wording is a letter in its reader's language, as both templates show it.
type wording struct {
	Language, Subject string
	// Lead says in a word or two what has happened, in the colour Tone.
	Lead, Tone string
	Title      string
	Sentences  []string
	Remark     *remark
	Facts      []fact
	Action     string
	Link       string
	// Footer is followed by a link to Settings, whose text is Change.
	Footer, Change, Settings string
}

type remark struct {
	By    string
	Lines []string
}

type fact struct{ Label, Value string }

const (
	active, good, warn, bad, plain = "#4f5bd5", "#1d7a4f", "#9c5a06", "#c4292e", "#636873"

	longestLine, longestRemark = 200, 2000
)

func word(l *letters.Letter, reader readable.Reader, publicURL string) wording {
	in := reader.Language
	w := newWording(in, publicURL)
	w.Title, w.Facts, w.Remark = oneLine(l.Title), factsOf(l, reader), remarkOf(l.Remark, in)
	w.Lead, w.Tone, w.Sentences = headline(l, in)
	if l.For != "" {
		w.Sentences = append(w.Sentences, in.Say("You are asked as the delegate of %s.", oneLine(l.For)))
	}
	// The dash is no ASCII, so the whole header is encoded, and no title is taken for an encoded word.
	w.Subject = w.Lead + " – " + w.Title
	w.Action, w.Link = in.Say("See the request"), publicURL+"/requests/"+url.PathEscape(l.InstanceID)
	if l.ItemID != "" {
		w.Action, w.Link = in.Say("Open it to decide"), publicURL+"/items/"+url.PathEscape(l.ItemID)
	}
	return w
}

func newWording(in translate.Language, publicURL string) wording {
	return wording{
		Language: in.Tag().String(), Footer: in.Say("Flowledger sent this, and reads no replies."),
		Change: in.Say("Change the language, or stop these mails"), Settings: publicURL + "/me",
	}
}

func wordTest(in translate.Language, publicURL string) wording {
	w := newWording(in, publicURL)
	w.Lead, w.Tone, w.Title = in.Say("Test"), good, in.Say("Mail from Flowledger reaches you")
	w.Subject, w.Sentences = w.Title, []string{
		in.Say("An admin has sent this as a test. The link should lead to your inbox."),
	}
	w.Action, w.Link = in.Say("Open the inbox"), publicURL+"/inbox"
	return w
}

func headline(l *letters.Letter, in translate.Language) (lead, tone string, sentences []string) {
	step, actor := oneLine(l.Step), cmp.Or(oneLine(l.Actor), in.Say("An admin"))
	if l.Amendment {
		step = in.Say("Amend your request")
	}
	waits := in.Say("The step “%s” waits for you.", step)
	switch l.Kind {
	case letters.Opened:
		return in.Say("Waiting for you"), active, []string{waits}
	case letters.Passed:
		return in.Say("Passed to you"), active, []string{in.Say("%s has passed the step “%s” to you.", actor, step)}
	case letters.Added:
		return in.Say("Waiting for you"), active,
			[]string{in.Say("%s has added you as a signer at the step “%s”.", actor, step)}
	case letters.Reminded:
		sentences = []string{in.Say("The step “%s” still waits for you.", step)}
		if l.Actor != "" {
			sentences = append(sentences, in.Say("%s asks you to look at it.", actor))
		}
		return in.Say("Reminder"), warn, sentences
	case letters.Overdue:
		return in.Say("Overdue"), bad, []string{in.Say("The step “%s” is overdue, and waits for you.", step)}
	case letters.Amend:
		return in.Say("Returned to you"), warn, []string{
			in.Say("%s has returned your request at the step “%s”. Change it and send it again, or give up.", actor, step),
		}
	case letters.Returned:
		return in.Say("Returned"), warn,
			[]string{in.Say("%s has sent your request back from “%s” to an earlier step.", actor, step)}
	case letters.Copied:
		return in.Say("Copied to you"), plain,
			[]string{in.Say("You are copied at the step “%s”. There is nothing that you need to do.", step)}
	case letters.Commented:
		return in.Say("New comment"), active, []string{in.Say("%s has commented on this request.", actor)}
	}
	return ending(l, in)
}

func ending(l *letters.Letter, in translate.Language) (lead, tone string, sentences []string) {
	switch {
	case l.Cause == api.CauseGivenUp:
		return in.Say("Given up"), plain, []string{in.Say("Your request was given up after it had been returned.")}
	case l.Cause == api.CauseCancelled && l.Actor != "":
		return in.Say("Cancelled"), plain, []string{in.Say("%s has cancelled your request.", oneLine(l.Actor))}
	case l.Status == api.StatusRejected || l.Outcome == model.Reject:
		return in.Say("Rejected"), bad, []string{in.Say("Your request was rejected.")}
	case l.Status == api.StatusCancelled:
		return in.Say("Cancelled"), plain, []string{in.Say("Your request was cancelled.")}
	case l.Outcome != "" && l.Outcome != model.Approve:
		return in.Say("Completed"), plain,
			[]string{in.Say("Your request has ended with the outcome “%s”.", oneLine(string(l.Outcome)))}
	}
	return in.Say("Completed"), good, []string{in.Say("Your request has passed all its steps.")}
}

func factsOf(l *letters.Letter, reader readable.Reader) (facts []fact) {
	in := reader.Language
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, fact{oneLine(label), oneLine(value)})
		}
	}
	if l.Process != l.Title {
		add(in.Say("Kind of request"), l.Process)
	}
	if l.Kind != letters.Ended && l.Kind != letters.Amend && l.Kind != letters.Returned {
		add(in.Say("Requested by"), l.Starter)
	}
	for _, line := range l.Summary {
		add(line.Label, reader.Value(line.Field, line.Value))
	}
	if l.DueAt != nil {
		add(in.Say("Decide by"), reader.Time(*l.DueAt))
	}
	return facts
}

func remarkOf(written letters.Remark, in translate.Language) *remark {
	var lines []string
	for line := range strings.Lines(readable.Shorten(strings.TrimSpace(written.Text), longestRemark)) {
		lines = append(lines, withoutControls(line))
	}
	if len(written.Files) > 0 {
		lines = append(lines, in.Say("Attached: %s", oneLine(strings.Join(written.Files, in.Say(", ")))))
	}
	if len(lines) == 0 {
		return nil
	}
	return &remark{By: oneLine(written.By), Lines: lines}
}

// oneLine keeps users' text from beginning a line of its own.
func oneLine(text string) string { return readable.Shorten(withoutControls(text), longestLine) }

func withoutControls(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	return strings.Join(strings.FieldsFunc(text, isGap), " ")
}
