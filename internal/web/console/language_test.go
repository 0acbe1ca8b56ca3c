package console

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTemplatesHaveNoWordsOfTheirOwn(t *testing.T) {
	described := regexp.MustCompile(`(?m)^\{\{define "described".*$`)
	markup := regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	word := regexp.MustCompile(`(>|(?:title|placeholder|aria-label)=")[^<"]*?([A-Za-z]{2,})`)
	templates, _ := filepath.Glob("templates/*.html")
	for _, file := range templates {
		source, _ := os.ReadFile(file)
		bare := markup.ReplaceAllString(described.ReplaceAllString(string(source), ""), "")
		for _, found := range word.FindAllStringSubmatch(bare, -1) {
			if found[2] != "Flowledger" {
				t.Errorf("%s says %q in every language", file, found[2])
			}
		}
	}
}
