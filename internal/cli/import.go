package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/flashsale/internal/adminclient"
	"example.com/flashsale/internal/api"
)

func (o *options) importFile() *cobra.Command {
	var how adminclient.ImportOptions
	var command *cobra.Command
	command = o.command("import FILE", "Import sales from a spreadsheet, all or nothing", func(ctx context.Context, s session, args []string) error {
		if args[0] == "-" {
			return s.importGoods(ctx, command.InOrStdin(), how)
		}
		file, err := openGoods(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		return s.importGoods(ctx, file, how)
	})
	command.Long = command.Short + ".\nFILE is an .xlsx workbook or delimited text, or - for standard input. Importing it again changes nothing."
	flags := command.Flags()
	flags.BoolVar(&how.DryRun, "dry-run", false, "show what would happen, and write nothing")
	flags.BoolVar(&how.Publish, "publish", false, "publish the sales as well")
	flags.StringVar(&how.Encoding, "encoding", "", "the `encoding` of text that is not UTF-8, such as gbk")
	flags.StringVar(&how.DateOrder, "date-order", "", "the `order`, dmy or mdy, of dates such as 03/04/2031")
	flags.StringVar(&how.Sheet, "sheet", "", "the `NAME` of the workbook's sheet")
	flags.StringArrayVar(&how.Columns, "column", nil, "read a field from a column with another header, as `FIELD=HEADER`; repeatable")
	command.AddCommand(o.command("template FILE", "Write an .xlsx or .csv file to fill in", saveTemplate), o.listImportRuns())
	return command
}

// openGoods refuses a file that is too large before any of it is sent.
func openGoods(path string) (*os.File, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file in it", path)
	case info.Size() > api.MaxImportBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MB; split it", path, api.MaxImportBytes>>20)
	}
	return os.Open(path)
}

func (s session) importGoods(ctx context.Context, file io.Reader, how adminclient.ImportOptions) error {
	result, err := s.Import(ctx, file, how)
	if refusal, ok := errors.AsType[*api.Problem](err); ok && len(refusal.Errors) > 0 && !s.json {
		s.printMistakes(refusal.Errors)
	}
	if err != nil {
		return err
	}
	return show(s.terminal, result, func() { s.printImport(result) })
}

func (t *terminal) printMistakes(mistakes []api.CellNote) {
	rows := [][]string{{"ROW", "COLUMN", "MISTAKE"}}
	for _, mistake := range mistakes {
		row := ""
		if mistake.Row > 0 {
			row = number(mistake.Row)
		}
		rows = append(rows, []string{row, mistake.Column, mistake.Message})
	}
	t.table(rows...)
}

func (t *terminal) printImport(result api.Import) {
	rows := [][]string{{"ROW", "CHANGE", "SALE", "STATE", "STARTS", "ENDS", "PRICE", "STOCK", "SKU", "TITLE"}}
	for _, item := range result.Items {
		rows = append(rows, []string{
			number(item.Row), item.Change, item.ID, string(item.State), t.time(item.StartsAt), t.time(item.EndsAt),
			item.Price + " " + string(item.Currency), number(item.Stock), item.SKU, item.Title,
		})
	}
	t.table(rows...)
	t.line("")
	for _, item := range result.Items {
		for _, note := range item.Notes {
			t.line("Row %d: %s", item.Row, note)
		}
	}
	if len(result.IgnoredColumns) > 0 {
		t.line("Ignored columns: %s.", strings.Join(result.IgnoredColumns, ", "))
	}
	t.line("%s. Times are in %s.", tally(result.ImportSummary), result.Timezone)
	if result.DryRun {
		t.line("This was a dry run: nothing was written.")
	}
}

func tally(summary api.ImportSummary) string {
	return fmt.Sprintf("%d created, %d updated, %d unchanged", summary.Created, summary.Updated, summary.Unchanged)
}

func saveTemplate(ctx context.Context, s session, args []string) error {
	format := "csv"
	if strings.EqualFold(filepath.Ext(args[0]), ".xlsx") {
		format = "xlsx"
	}
	return s.save(args[0], func(file io.Writer) error { return s.ImportTemplate(ctx, format, file) })
}

func (o *options) listImportRuns() *cobra.Command {
	return listing[api.ImportRun]{
		use: "runs", short: "List what the daily import did with each file, newest first",
		items: func(ctx context.Context, s session, _ []string) iter.Seq2[api.ImportRun, error] {
			return s.ImportRuns(ctx)
		},
		header: []string{"AT", "FILE", "RESULT"},
		row: func(t *terminal, run api.ImportRun) []string {
			if run.Problem != nil {
				return []string{t.time(run.At), run.File, "failed: " + run.Problem.Detail}
			}
			return []string{t.time(run.At), run.File, tally(*run.Summary)}
		},
		none: "No runs.",
	}.command(o)
}
