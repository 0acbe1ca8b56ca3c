package readable

import (
	"strings"
	"time"

	"github.com/flowledger/flowledger/internal/text/translate"
)

var units = []struct {
	length    time.Duration
	one, many translate.Phrase
}{
	{24 * time.Hour, translate.Phrase("1 day"), translate.Phrase("%d days")},
	{time.Hour, translate.Phrase("1 hour"), translate.Phrase("%d hours")},
	{time.Minute, translate.Phrase("1 minute"), translate.Phrase("%d minutes")},
	{time.Second, translate.Phrase("1 second"), translate.Phrase("%d seconds")},
}

// Duration is a length of time to the second, such as "2 days" or "1 hour 30 minutes".
func Duration(language translate.Language, length time.Duration) string {
	var parts []string
	for _, unit := range units {
		count := int64(length / unit.length)
		length %= unit.length
		if count == 1 {
			parts = append(parts, language.Say(unit.one))
		} else if count > 1 {
			parts = append(parts, language.Say(unit.many, count))
		}
	}
	if len(parts) == 0 {
		return language.Say("less than a second")
	}
	return strings.Join(parts, " ")
}
