package activity

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/flashsale/pkg/settings"
	pb "example.com/flashsale/proto/flashsale/v1"
	"example.com/flashsale/services/activity/internal/daily"
	"example.com/flashsale/services/activity/internal/goods"
)

// dailyActor is the daily import's name in the log of admin actions.
const dailyActor = "daily import"

// Config is the service's settings.
type Config struct {
	ImportDir       string
	ImportAt        string
	ImportPublish   bool
	ImportEncoding  string
	ImportDateOrder string
	ImportSheet     string
	ImportColumns   []string
	ActionRetention time.Duration
}

// Flags declares the settings and sets their defaults.
func (c *Config) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&c.ImportDir, "import-dir", "", "a `folder` whose spreadsheets are imported once a day; unset, there is no daily import")
	flags.StringVar(&c.ImportAt, "import-at", "01:00", "the `time` of the daily import, as HH:MM in the shop's zone")
	flags.BoolVar(&c.ImportPublish, "import-publish", false, "publish the sales of the daily import, where they would otherwise be drafts")
	flags.StringVar(&c.ImportEncoding, "import-encoding", "", "the `encoding` of the daily import's text files, such as gbk; unset, UTF-8")
	flags.StringVar(&c.ImportDateOrder, "import-date-order", "", "the `order`, dmy or mdy, in which the daily import reads a date such as 03/04/2031")
	flags.StringVar(&c.ImportSheet, "import-sheet", "", "the `name` of the sheet that the daily import reads in a workbook")
	flags.StringSliceVar(&c.ImportColumns, "import-columns", nil, "comma-separated `FIELD=HEADER` pairs, for a daily import of another system's export")
	flags.DurationVar(&c.ActionRetention, "action-retention", 2*365*24*time.Hour, "how long the log of admin actions and the list of daily imports keep a line")
}

// Validate names the variable that is wrong.
func (c *Config) Validate() error {
	_, err := c.schedule(time.UTC)
	if err == nil && c.ActionRetention < pb.CatalogueKeep {
		return wrong("action-retention", fmt.Errorf("must be at least %.0fh", pb.CatalogueKeep.Hours()))
	}
	return err
}

func (c *Config) schedule(zone *time.Location) (daily.Schedule, error) {
	at, err := time.Parse("15:04", c.ImportAt)
	if err != nil {
		return daily.Schedule{}, wrong("import-at", fmt.Errorf("%q is not a time such as 01:00", c.ImportAt))
	}
	order, known := pb.DateOrders.Parse(c.ImportDateOrder)
	if !known {
		return daily.Schedule{}, wrong("import-date-order", fmt.Errorf("must be %s", strings.Join(pb.DateOrders.All(), " or ")))
	}
	for flag, options := range map[string]*pb.ImportOptions{"import-encoding": {Encoding: c.ImportEncoding}, "import-columns": {Columns: c.ImportColumns}} {
		if _, err := goods.NewReader(options, zone, ""); err != nil {
			return daily.Schedule{}, wrong(flag, err)
		}
	}
	return daily.Schedule{Dir: c.ImportDir, Hour: at.Hour(), Minute: at.Minute(), Zone: zone, Options: &pb.ImportOptions{
		Actor: dailyActor, Publish: c.ImportPublish, Encoding: c.ImportEncoding, DateOrder: order, Sheet: c.ImportSheet, Columns: c.ImportColumns,
	}}, nil
}

func wrong(flag string, cause error) error {
	return fmt.Errorf("%s: %w", settings.Variable(flag), cause)
}
