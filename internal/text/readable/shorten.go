package readable

// Shorten cuts a text after so many characters, and shows that it has.
func Shorten(text string, most int) string {
	for at := range text {
		if most == 0 {
			return text[:at] + "…"
		}
		most--
	}
	return text
}
