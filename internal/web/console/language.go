package console

import "github.com/flowledger/flowledger/internal/text/translate"

type phrase = translate.Phrase

// t says a phrase in the visitor's language.
func (v *visit) t(p phrase, args ...any) string { return v.language.Say(p, args...) }
