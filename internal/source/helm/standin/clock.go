package standin

import (
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
)

// now is the fixed time that every template sees as the present. Templates also see UTC as the local time zone.
var now = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func clockFuncs() template.FuncMap {
	round, _ := sprig.GenericFuncMap()["durationRound"].(func(any) string)
	return template.FuncMap{
		"now":            func() time.Time { return now },
		"ago":            func(date any) string { return now.Sub(timeOf(date)).Round(time.Second).String() },
		"date":           func(layout string, date any) string { return dateInZone(layout, date, "UTC") },
		"dateInZone":     dateInZone,
		"date_in_zone":   dateInZone,
		"htmlDate":       func(date any) string { return dateInZone(time.DateOnly, date, "UTC") },
		"htmlDateInZone": func(date any, zone string) string { return dateInZone(time.DateOnly, date, zone) },
		"mustToDate":     func(layout, text string) (time.Time, error) { return time.ParseInLocation(layout, text, time.UTC) },
		"toDate": func(layout, text string) time.Time {
			parsed, _ := time.ParseInLocation(layout, text, time.UTC) // Sprig gives the zero time for text that is no date
			return parsed
		},
		"durationRound": func(duration any) string {
			if date, ok := duration.(time.Time); ok {
				duration = int64(now.Sub(date))
			}
			return round(duration)
		},
	}
}

// timeOf converts a time.Time or a Unix time to a time. As in Sprig, a value of any other type means the present.
func timeOf(date any) time.Time {
	switch date := date.(type) {
	case time.Time:
		return date
	case *time.Time:
		return *date
	case int64:
		return time.Unix(date, 0)
	case int32:
		return time.Unix(int64(date), 0)
	case int:
		return time.Unix(int64(date), 0)
	}
	return now
}

func dateInZone(layout string, date any, zone string) string {
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" {
		location = time.UTC
	}
	return timeOf(date).In(location).Format(layout)
}
