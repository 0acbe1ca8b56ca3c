package translate

import (
	_ "embed"
	"encoding/json"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

//go:embed chinese.json
var chineseFile []byte

var chinese = sync.OnceValue(func() (translations map[Phrase]string) {
	if err := json.Unmarshal(chineseFile, &translations); err != nil {
		panic(err)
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
