package console

import (
	"encoding/json"

	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/model"
)

// readValue gives what was typed as JSON, with whole numbers exact, or says what is wrong with it.
func readValue(of model.FieldType, text string) (any, phrase) {
	switch {
	case json.Valid([]byte(text)):
		var holder model.Variables
		if json.Unmarshal([]byte(`{"value":`+text+`}`), &holder) != nil {
			return nil, phrase("This cannot be kept exactly. Put very long numbers in quotes.")
		}
		return holder["value"], ""
	case of == "" || of == model.TypeAny:
		return text, ""
	}
	return nil, phrase("This is not valid JSON.")
}

// writeValue undoes readValue.
func writeValue(value any) string {
	if text, is := value.(string); is && !json.Valid([]byte(text)) {
		return text
	}
	return readable.JSON(value)
}
