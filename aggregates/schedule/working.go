package schedule

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/model"
)

// Working is a duration that counts working time. A calendar says how long its weeks and days are.
type Working struct {
	Weeks, Days float64
	Time        time.Duration
}

// ParseWorking reads what ParseDuration does, but for years and months.
func ParseWorking(duration model.Duration) (Working, error) {
	length, err := ParseDuration(duration)
	if err != nil {
		return Working{}, err
	}
	parts := isoDuration.FindStringSubmatch(strings.TrimSpace(string(duration)))
	if parts == nil {
		return Working{Time: length}, nil
	}
	number := func(i int) float64 {
		parsed, _ := strconv.ParseFloat(strings.Replace(parts[i], ",", ".", 1), 64) // A part that is absent is 0.
		return parsed
	}
	if number(1)+number(2) > 0 {
		return Working{}, fmt.Errorf(
			`%.60q has years or months, which a calendar cannot count; write working days, like "P20D"`,
			duration,
		)
	}
	seconds := 3600*number(5) + 60*number(6) + number(7)
	return Working{Weeks: number(3), Days: number(4), Time: time.Duration(math.Round(seconds*1e6)) * time.Microsecond}, nil
}
