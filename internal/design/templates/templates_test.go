package templates

import "testing"

func TestEveryTextHasItsChinese(t *testing.T) {
	used := map[string]bool{}
	for _, template := range inEnglish() {
		for _, text := range textsOf(template.Model) {
			used[*text] = true
			if chinese()[*text] == "" {
				t.Errorf("%s: chinese.json lacks %q", template.ID, *text)
			}
		}
	}
	for text := range chinese() {
		if !used[text] {
			t.Errorf("nothing uses %q", text)
		}
	}
}
