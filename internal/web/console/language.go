package console

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"golang.org/x/text/language"

	"github.com/flowledger/flowledger/internal/text/story"
)

// phrase is English text, perhaps a format, and the key of its translation.
// Write each as a literal given to t or converted to phrase, where a test finds it.
type phrase string

//go:embed chinese.json
var chineseFile []byte

var chinese = sync.OnceValue(func() (translations map[phrase]string) {
	if err := json.Unmarshal(chineseFile, &translations); err != nil {
		panic(err)
	}
	return translations
})

var languageTags = map[story.Language]string{story.English: "en", story.Chinese: "zh-Hans"}

// languageOf is the first of the browser's languages that the console speaks.
func languageOf(r *http.Request) story.Language {
	accepted := r.Header.Get("Accept-Language")
	tags, _, _ := language.ParseAcceptLanguage(accepted[:min(len(accepted), 512)])
	for _, tag := range tags {
		base, _ := tag.Base()
		if spoken := story.Language(base.String()); languageTags[spoken] != "" {
			return spoken
		}
	}
	return story.English
}

// t says a phrase in the visitor's language.
func (v *visit) t(p phrase, args ...any) string {
	text := string(p)
	if translated := chinese()[p]; v.language == story.Chinese && translated != "" {
		text = translated
	}
	if len(args) == 0 {
		return text
	}
	return fmt.Sprintf(text, args...)
}
