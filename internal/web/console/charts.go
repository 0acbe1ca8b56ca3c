package console

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// chartBar is one bar of a chart. Share is its length, out of 100.
type chartBar struct {
	Label, Sum string
	Count      int
	Share      float64
}

// writeSum is empty if no field is summed.
func writeSum(field model.Field, sum json.Number) string {
	if field.Name == "" {
		return ""
	}
	whole, fraction, _ := strings.Cut(sum.String(), ".")
	if field.Type == model.TypeDecimal {
		fraction += strings.Repeat("0", max(0, field.Places()-len(fraction)))
	}
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		whole = whole[:at] + "," + whole[at:]
	}
	return strings.TrimSpace(strings.TrimSuffix(whole+"."+fraction, ".") + " " + field.Unit)
}

func scaled(bars []chartBar) []chartBar {
	longest := 0.0
	for _, bar := range bars {
		longest = max(longest, math.Abs(bar.Share))
	}
	for i := range bars {
		bars[i].Share = math.Round(1000*math.Abs(bars[i].Share)/cmp.Or(longest, 1)) / 10
	}
	return bars
}

// monthBars has one for each of the latest months, also for those without a request.
func monthBars(groups []api.ReportGroup, summed model.Field) (bars []chartBar) {
	const layout, mostMonths = "2006-01", 24
	byMonth := map[string]api.ReportGroup{}
	for _, group := range groups {
		if month, started := group.Key.(string); started {
			byMonth[month] = group
		}
	}
	months := slices.Sorted(maps.Keys(byMonth))
	if len(months) == 0 {
		return nil
	}
	last, _ := time.Parse(layout, months[len(months)-1]) // The engine wrote it.
	for back := mostMonths - 1; back >= 0; back-- {
		if month := last.AddDate(0, -back, 0).Format(layout); month >= months[0] {
			group := byMonth[month]
			bars = append(bars, chartBar{month, writeSum(summed, cmp.Or(group.Sum, "0")), group.Count, float64(group.Count)})
		}
	}
	return scaled(bars)
}

// groupBars has the largest groups, by sum or else by count, and says how many more there are.
func groupBars(groups []api.ReportGroup, summed model.Field, name func(key any) string) (bars []chartBar, more int) {
	const mostGroups = 30
	size := func(group api.ReportGroup) float64 {
		if summed.Name == "" {
			return float64(group.Count)
		}
		sum, _ := group.Sum.Float64() // The engine wrote it.
		return sum
	}
	slices.SortStableFunc(groups, func(a, b api.ReportGroup) int { return cmp.Compare(size(b), size(a)) })
	for _, group := range groups[:min(len(groups), mostGroups)] {
		bars = append(bars, chartBar{name(group.Key), writeSum(summed, group.Sum), group.Count, size(group)})
	}
	return scaled(bars), len(groups) - len(bars)
}
