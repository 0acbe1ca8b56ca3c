package console

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func phrasesInUse(t *testing.T) map[phrase]string {
	code, _ := filepath.Glob("*.go")
	templates, _ := filepath.Glob("templates/*.html")
	literal, used := regexp.MustCompile(`(?:\.t\(|\bphrase\(|[{(]t )("(?:[^"\\]|\\.)*")`), map[phrase]string{}
	for _, file := range append(code, templates...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range literal.FindAllSubmatch(source, -1) {
			if text, err := strconv.Unquote(string(found[1])); err == nil && !strings.HasSuffix(file, "_test.go") {
				used[phrase(text)] = file
			}
		}
	}
	return used
}

func TestEveryPhraseIsTranslatedAndEveryTranslationUsed(t *testing.T) {
	used := phrasesInUse(t)
	for p, file := range used {
		if chinese()[p] == "" {
			t.Errorf("%s: chinese.json lacks %q", file, p)
		}
	}
	for p := range chinese() {
		if used[p] == "" {
			t.Errorf("nothing uses %q", p)
		}
	}
}

func TestATranslationTakesThePhrasesArguments(t *testing.T) {
	samples := map[byte]any{'s': "text", 'd': 1, 'f': 1.5}
	for english, translation := range chinese() {
		var args []any
		for _, verb := range regexp.MustCompile(`%[.\d]*[sdf]`).FindAllString(string(english), -1) {
			args = append(args, samples[verb[len(verb)-1]])
		}
		if said := fmt.Sprintf(translation, args...); strings.Contains(said, "%!") ||
			strings.Count(translation, "%") != len(args) {
			t.Errorf("%q becomes %q", english, said)
		}
	}
}

func TestTemplatesHaveNoWordsOfTheirOwn(t *testing.T) {
	markup, word := regexp.MustCompile(
		`(?s)\{\{.*?\}\}`,
	), regexp.MustCompile(
		`(>|(?:title|placeholder|aria-label)=")[^<"]*?([A-Za-z]{2,})`,
	)
	templates, _ := filepath.Glob("templates/*.html")
	for _, file := range templates {
		source, _ := os.ReadFile(file)
		bare := markup.ReplaceAllString(
			regexp.MustCompile(`(?m)^\{\{define "described".*$`).ReplaceAllString(string(source), ""), "")
		for _, found := range word.FindAllStringSubmatch(bare, -1) {
			if found[2] != "Flowledger" {
				t.Errorf("%s says %q in every language", file, found[2])
			}
		}
	}
}
