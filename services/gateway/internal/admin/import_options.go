package admin

import (
	"net/url"
	"strconv"
	"strings"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// importOptions refuses an option that it does not know: passing over a misspelt dry_run would import the file.
func importOptions(actor string, query url.Values) (options *pb.ImportOptions, err error) {
	options = &pb.ImportOptions{Actor: actor}
	for name, values := range query {
		if len(values) > 1 && name != "column" {
			return nil, problem.Invalid("the option %.40q is given twice", name)
		}
		switch value := values[0]; name {
		case "dry_run":
			options.DryRun, err = parseBool(name, value)
		case "publish":
			options.Publish, err = parseBool(name, value)
		case "encoding":
			options.Encoding = value
		case "sheet":
			options.Sheet = value
		case "column":
			options.Columns = values
		case "date_order":
			var known bool
			if options.DateOrder, known = pb.DateOrders.Parse(value); !known {
				err = problem.Invalid("date_order must be %s", strings.Join(pb.DateOrders.All(), " or "))
			}
		default:
			err = problem.Invalid("%.40q is not an option; there are dry_run, publish, encoding, date_order, sheet and column", name)
		}
		if err != nil {
			return nil, err
		}
	}
	return options, nil
}

func parseBool(name, text string) (bool, error) {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return false, problem.Invalid("%s must be true or false", name)
	}
	return value, nil
}
