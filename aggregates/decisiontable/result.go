package decisiontable

import (
	"regexp"

	"github.com/flowledger/flowledger/aggregates/values"
)

var (
	// plainNumber leaves out codes such as 007 and 1E5, which would not come back as they were written.
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	quoted      = regexp.MustCompile(`^"([^"]*)"$`)
	// formattedNumber is how a CSV file holds a number with thousands separators, a decimal comma or an exponent.
	formattedNumber = regexp.MustCompile(
		`^-?([1-9]\d{0,2}(([,'’\p{Zs}]\d{3})+([.,]\d+)?|(\.\d{3})+(\.\d{3}|,\d+))|\d+,\d\d?|\d[.,]\d+E[+-]\d+)$`)
	// pointOfThousands finds 12.500, which is twelve thousand five hundred in much of the world.
	pointOfThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d\d0$`)
)

// isFormatted reports whether a cell looks like a number, and would be taken for text or for another number.
func isFormatted(cell string) bool {
	plain := plainDigits(cell)
	return formattedNumber.MatchString(plain) || pointOfThousands.MatchString(plain)
}

// ValueOf is what a result gives: nil for no text, a number if it reads as one, and otherwise the text, without double
// quotes around it.
func ValueOf(cell string) any {
	if cell == "" {
		return nil
	}
	if parts := quoted.FindStringSubmatch(cell); parts != nil {
		return parts[1]
	}
	if !plainNumber.MatchString(plainDigits(cell)) {
		return cell
	}
	number, err := values.ParseNumber(plainDigits(cell))
	if err != nil {
		return cell // It has too many digits to be kept as a number.
	}
	return number
}
