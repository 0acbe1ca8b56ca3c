package schedule_test

import (
	"archive/zip"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
)

// dueTimes gives a schedule's next times as the zone's clocks show them.
func dueTimes(t *testing.T, spec, zone, after string, count int) string {
	t.Helper()
	cron, err := schedule.ParseCron(spec, zone)
	if err != nil {
		t.Fatal(err)
	}
	location, _ := schedule.Zone(zone)
	at, err := time.ParseInLocation("2006-01-02 15:04", after, location)
	if err != nil {
		t.Fatal(err)
	}
	var times []string
	for range count {
		at = cron.Next(at)
		times = append(times, at.In(location).Format("06-01-02 15:04Z07"))
	}
	return strings.Join(times, ", ")
}

func TestCronKeepsToTheWallClockWhenItChanges(t *testing.T) {
	const newYork = "America/New_York"
	for _, c := range []struct{ spec, zone, after, want string }{
		{"0 9 30 4 *", "Africa/Cairo", "2026-05-01 00:00", "27-04-30 09:00+03, 28-04-30 09:00+03"},
		{"0 9 28 3 *", "Asia/Beirut", "2026-04-01 00:00", "27-03-28 09:00+03, 28-03-28 09:00+03"},
		{"30 2 * * *", newYork, "2026-03-07 12:00", "26-03-08 03:30-04, 26-03-09 02:30-04"},
		{"30 0 * * *", "Africa/Cairo", "2026-04-23 12:00", "26-04-24 01:30+03, 26-04-25 00:30+03"},
		{"30 1 * * *", newYork, "2026-10-31 12:00", "26-11-01 01:30-04, 26-11-02 01:30-05"},
		{"30 * * * *", newYork, "2026-11-01 00:45", "26-11-01 01:30-04, 26-11-01 01:30-05"},
		{"30 * * * *", newYork, "2026-03-08 01:45", "26-03-08 03:30-04, 26-03-08 04:30-04"},
		{"0 9 * * *", "Pacific/Apia", "2011-12-29 12:00", "11-12-31 09:00+14, 12-01-01 09:00+14"},
		{"0 9 * * *", newYork, "2040-12-30 12:00", "40-12-31 09:00-05, 41-01-01 09:00-05"},
		{"0 9 29 2 *", newYork, "2096-03-01 00:00", "04-02-29 09:00-05, 08-02-29 09:00-05"},
		{"0 9 * * 6L", "", "2030-01-01 00:00", "30-01-26 09:00Z, 30-02-23 09:00Z"},
		{"0 0 9 ? * friL,7L", "", "2030-01-01 00:00", "30-01-25 09:00Z, 30-01-27 09:00Z"},
	} {
		if got := dueTimes(t, c.spec, c.zone, c.after, 2); got != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.spec, c.zone, got, c.want)
		}
	}
}

// zoneNames lists the zones that come with Go.
func zoneNames(t *testing.T) (names []string) {
	t.Helper()
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return names
}

func offsetOf(at time.Time, zone *time.Location) time.Duration {
	_, seconds := at.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// changesOf finds when a zone's clocks change by looking at them, week by week.
func changesOf(zone *time.Location, fromYear, toYear int) (changes []time.Time) {
	const week = 7 * 24 * time.Hour
	for at := time.Date(fromYear, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() <= toYear; at = at.Add(week) {
		before, after := at, at.Add(week)
		if offsetOf(before, zone) == offsetOf(after, zone) {
			continue
		}
		for after.Sub(before) > time.Second {
			middle := before.Add(after.Sub(before) / 2).Truncate(time.Second)
			if offsetOf(middle, zone) == offsetOf(at, zone) {
				before = middle
			} else {
				after = middle
			}
		}
		changes = append(changes, after)
	}
	return changes
}

func TestADailyTimeFiresExactlyOnceEachDayInEveryZone(t *testing.T) {
	fromYear, toYear, checked := 2005, 2041, 0
	if testing.Short() {
		fromYear, toYear = 2024, 2029
	}
	// Most zones are other names for one, or change their clocks just as another does.
	histories := map[string]bool{}
	for _, name := range zoneNames(t) {
		zone, err := schedule.Zone(name)
		if err != nil {
			t.Fatal(err)
		}
		changes, history := changesOf(zone, fromYear, toYear), ""
		for _, change := range changes {
			history += fmt.Sprint(change.Unix(), offsetOf(change.Add(-time.Second), zone), offsetOf(change, zone), ";")
		}
		if histories[history] {
			continue
		}
		histories[history] = true
		crons := map[string]schedule.Cron{}
		for _, change := range changes {
			old, next := offsetOf(change.Add(-time.Second), zone), offsetOf(change, zone)
			// These are the times at and around both edges of what is skipped or repeated, and one far from it.
			for _, shift := range []time.Duration{old, old - time.Minute, next, next - time.Minute, old + 9*time.Hour} {
				wall := change.Add(shift).Truncate(time.Minute)
				spec := fmt.Sprintf("%d %d * * *", wall.Minute(), wall.Hour())
				if _, known := crons[spec]; !known {
					crons[spec], _ = schedule.ParseCron(spec, name)
				}
				// Each day's time is read by the old clock, unless only the new one shows it.
				var want []time.Time
				for days := -2; days <= 2; days++ {
					due := wall.AddDate(0, 0, days).Add(-old)
					if byNew := due.Add(old - next); !due.Before(change) && !byNew.Before(change) {
						due = byNew
					}
					want = append(want, due)
				}
				want = slices.CompactFunc(want, time.Time.Equal)
				for i, due := range want[1:] {
					for _, after := range []time.Time{want[i], due.Add(-time.Second)} {
						if got := crons[spec].Next(after); !got.Equal(due) {
							t.Fatalf("%q in %s, after %v: got %v, want %v", spec, name, after, got, due)
						}
					}
				}
				checked++
			}
		}
	}
	if checked < 1000 {
		t.Fatalf("only %d times were checked", checked)
	}
}
