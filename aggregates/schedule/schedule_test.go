package schedule_test

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/model"
)

func TestDurations(t *testing.T) {
	for text, want := range map[model.Duration]time.Duration{
		"PT48H": 48 * time.Hour, "PT0.5S": time.Second / 2, "PT0,5S": time.Second / 2,
		"P1W1DT1M": 192*time.Hour + time.Minute,
		"P1M":      730 * time.Hour, "PT0S": 0, "1h30m": 90 * time.Minute,
	} {
		if got, err := schedule.ParseDuration(text); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	wrong := []model.Duration{"", "P", "PT", "P1DT", "-PT1S", "-1s", "P300Y", "9999999h", "PT1S1H", "soon", "5"}
	for _, text := range wrong {
		if got, err := schedule.ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestMoments(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]string{
		"2030-02-01T09:00:00+02:00": "2030-02-01T07:00:00Z", "2030-02-01T09:00:00": "2030-02-01T09:00:00Z",
		"2030-02-01": "2030-02-01T00:00:00Z", "PT4H": "2030-01-01T04:00:00Z", "tomorrow": "",
		"P1M": "2030-02-01T00:00:00Z", "P2Y2M1DT1M": "2032-03-02T00:01:00Z", "PT1M": "2030-01-01T00:01:00Z", "5": "", "": "",
	} {
		if got, err := schedule.ParseMoment(value, now); (err != nil) != (want == "") ||
			err == nil && got.Format(time.RFC3339) != want {
			t.Errorf("%v: got %v, %v", value, got, err)
		}
	}
}

func TestAMonthAfterALongOneEndsOnItsLastDay(t *testing.T) {
	got, err := schedule.After(time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC), "P1M")
	if err != nil || got.Format(time.RFC3339) != "2030-02-28T09:00:00Z" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCronFiresStrictlyLaterInItsZone(t *testing.T) {
	tuesday := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range [][3]string{
		{"0 9 * * MON", "Asia/Shanghai", "2030-01-07T01:00:00Z"},
		{"* * * * * *", "", "2030-01-01T00:00:01Z"},
		{"0 0/5 * * * ?", "", "2030-01-01T00:05:00Z"},
		{"0 0 20 * FRI", "", "2030-01-04T00:00:00Z"},
		{"0 0 L * *", "", "2030-01-31T00:00:00Z"},
		{"0 0 30 2 *", "", "0001-01-01T00:00:00Z"},
	} {
		cron, err := schedule.ParseCron(c[0], c[1])
		if got := cron.Next(tuesday).Format(time.RFC3339); err != nil || got != c[2] {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
	for _, c := range [][2]string{
		{"every day", ""}, {"61 * * * *", ""}, {"TZ=Local * * * * *", ""}, {"* * * * *", "Local"}, {"* * * * *", "Mars"},
	} {
		if _, err := schedule.ParseCron(c[0], c[1]); err == nil {
			t.Errorf("%v was read", c)
		}
	}
}
