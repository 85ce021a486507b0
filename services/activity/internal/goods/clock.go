package goods

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/flashsale/pkg/walltime"
)

// clockForm captures a Chinese half of the day, hour, minute, second, an English half of the day, and an offset.
var clockForm = regexp.MustCompile(`^(?:t|,? ?(?:at )?)(上午|下午|晚上)? ?(\d\d?)` +
	`(?:[:.时点h](?:(\d\d)(?:[:分](?:(\d\d)(?:[.,]0+)?秒?)?)?)?)?` +
	` ?(?:([ap])\.?m\.?|uhr)? ?(z|utc|gmt|(?:utc|gmt)? ?[+-]\d\d?(?::?\d\d)?)?$`)

// timeReader reads the date-and-time cells of one file.
type timeReader struct {
	dates     dateStyle
	zone      *time.Location
	epoch1904 bool
}

func (r *timeReader) readMs(c cell) (int64, error) {
	instant, err := r.read(c)
	if err != nil {
		return 0, err
	}
	return instant.UnixMilli(), nil
}

func (r *timeReader) read(c cell) (time.Time, error) {
	if c.stored {
		return r.readSerial(c)
	}
	day, rest, err := r.dates.cut(c)
	if err != nil {
		return time.Time{}, err
	}
	midnight, exists := day.midnight()
	if !exists {
		return time.Time{}, fmt.Errorf("%s is not a day of the calendar; write it like 2031-03-14 10:00", c)
	}
	if rest == "" {
		return time.Time{}, noTime(midnight)
	}

	parts := clockForm.FindStringSubmatch(rest)
	if parts == nil {
		return time.Time{}, fmt.Errorf("%s does not end in a time such as 10:00, 8:30 PM or 10:00+08:00", c)
	}
	sinceMidnight, valid := timeOfDay(parts[1]+parts[5], atoi(parts[2]), atoi(parts[3]), atoi(parts[4]))
	zone, validZone := r.zoneOf(parts[6])
	if !valid || !validZone {
		return time.Time{}, fmt.Errorf("%s has no such time of day; write it from 00:00 to 24:00", c)
	}
	return walltime.Resolve(midnight.Add(sinceMidnight), zone)
}

// readSerial reads a workbook's date cell, which counts days and has no zone.
func (r *timeReader) readSerial(c cell) (time.Time, error) {
	const firstSerial, lastSerial = 20_000, 2_900_000 // about the years 1954 and 9839
	serial, err := strconv.ParseFloat(c.text, 64)
	if err != nil || serial < firstSerial || serial > lastSerial {
		return time.Time{}, fmt.Errorf("%s is a number or a time with no date; enter both, such as 2031-03-14 10:00", c)
	}
	wall, err := excelize.ExcelDateToTime(serial, r.epoch1904)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s is not a date: %w", c, err)
	}
	if c.isBareDate() {
		return time.Time{}, noTime(wall)
	}
	return walltime.Resolve(wall, r.zone)
}

// isBareDate tells a workbook's date from its midnight. They are stored alike, and only the format differs.
func (c cell) isBareDate() bool {
	return c.stored && allDigits(c.text) && !c.amongTimes && !strings.ContainsAny(c.shown, ":时時点")
}

func noTime(day time.Time) error {
	return fmt.Errorf("%[1]s is a date with no time, so it could mean the start or the end of that day; add one, such as %[1]s 10:00", day.Format(time.DateOnly))
}

// timeOfDay allows 24:00, the usual way to write the end of a day.
func timeOfDay(half string, hour, minute, second int) (time.Duration, bool) {
	switch half {
	case "":
	case "a":
		if hour > 12 {
			return 0, false
		}
		hour %= 12
	case "p", "下午":
		if hour < 12 {
			hour += 12
		}
	case "上午", "晚上":
		// Twelve in the morning or at night is noon to some and either midnight to others.
		// The small hours of a night may belong to the date that is written, or to the next.
		if hour == 12 || half == "晚上" && hour < 5 {
			return 0, false
		}
		if half == "晚上" && hour < 12 {
			hour += 12
		}
	default:
		return 0, false
	}
	since := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute + time.Duration(second)*time.Second
	return since, minute < 60 && second < 60 && since <= 24*time.Hour
}

// zoneOf reads an offset such as z, +08:00, -0330 or gmt+8. With none, the zone is the shop's.
func (r *timeReader) zoneOf(offset string) (*time.Location, bool) {
	if offset == "" {
		return r.zone, true
	}
	sign := strings.IndexAny(offset, "+-")
	if sign < 0 {
		return time.UTC, true
	}
	digits := strings.ReplaceAll(offset[sign+1:], ":", "")
	hours, minutes := atoi(digits), 0
	if len(digits) > 2 {
		hours, minutes = hours/100, hours%100
	}
	seconds := hours*3600 + minutes*60
	if offset[sign] == '-' {
		seconds = -seconds
	}
	return time.FixedZone(offset, seconds), hours <= 14 && minutes < 60
}
