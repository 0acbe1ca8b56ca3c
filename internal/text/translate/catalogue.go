package translate

import (
	"embed"
	"encoding/json"
	"io/fs"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// chineseFiles holds a file for each area of the product.
//
//go:embed chinese/*.json
var chineseFiles embed.FS

var chinese = sync.OnceValue(func() (translations map[Phrase]string) {
	names, _ := fs.Glob(chineseFiles, "chinese/*.json") // The pattern is well formed.
	for _, name := range names {
		data, _ := chineseFiles.ReadFile(name) // It has just been listed.
		if err := json.Unmarshal(data, &translations); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return translations
})

var printers = sync.OnceValue(func() map[language.Tag]*message.Printer {
	catalogue := catalog.NewBuilder()
	for phrase, translation := range chinese() {
		if err := catalogue.SetString(Chinese.Tag(), string(phrase), translation); err != nil {
			panic(err)
		}
	}
	return map[language.Tag]*message.Printer{
		English.Tag(): message.NewPrinter(English.Tag(), message.Catalog(catalogue)),
		Chinese.Tag(): message.NewPrinter(Chinese.Tag(), message.Catalog(catalogue)),
	}
})
