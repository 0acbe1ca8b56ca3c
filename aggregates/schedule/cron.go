package schedule

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Zones must not depend on what the host has installed.

	cron "github.com/netresearch/go-cron"
)

// Eight years can lie between two leap days.
var cronParser = cron.MustNewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.DowOrDom | cron.Extended).WithMaxSearchYears(9)

// Cron is a schedule in a time zone. The zero Cron never fires.
type Cron struct {
	schedule cron.Schedule
	zone     *time.Location
}

// ParseCron reads five fields, or six with seconds first. An empty zone means
// UTC. With both a day of the month and a day of the week, either will do.
func ParseCron(spec, zone string) (Cron, error) {
	const cure = `write five fields like "0 9 * * MON", or six with seconds first`
	location, err := Zone(zone)
	if err != nil {
		return Cron{}, err
	}
	fields := strings.Fields(spec)
	if len(fields) < 5 || len(fields) > 6 || strings.Contains(spec, "=") {
		return Cron{}, fmt.Errorf("%.60q is not a cron schedule; %s", spec, cure)
	}
	schedule, err := cronParser.Parse(strings.Join(fields, " "))
	if err != nil {
		return Cron{}, fmt.Errorf("%.60q is not a cron schedule (%w); %s", spec, err, cure)
	}
	if fixed, ok := schedule.(*cron.SpecSchedule); ok {
		fixed.Location = location
	}
	return Cron{schedule: schedule, zone: location}, nil
}

// Next is the first due time later than after, in UTC, or zero if there is none.
func (c Cron) Next(after time.Time) time.Time {
	if c.schedule == nil {
		return time.Time{}
	}
	return c.schedule.Next(after.In(c.zone)).UTC()
}

// Zone finds an IANA time zone. An empty name means UTC. "Local" is refused,
// since it differs from one machine to the next.
func Zone(name string) (*time.Location, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf(`%.60q is not a time zone; write an IANA name like "Europe/Berlin"`, name)
	}
	return location, nil
}
