package activity

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// nextRunMs is 01:00 on the day of the opening.
const nextRunMs = openingMs - 9*hourMs

func putFile(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.UnixMilli(openingMs-1000*hourMs)))
}

// wantRuns ticks all the nodes at once, and compares the list of runs, oldest first.
func wantRuns(t *testing.T, want string, nodes ...*node) {
	t.Helper()
	together(len(nodes), func(i int) {
		if err := nodes[i].service.daily.Tick(t.Context()); err != nil {
			t.Error(err)
		}
	})
	answer, err := nodes[0].ListImportRuns(t.Context(), &pb.ListImportRunsRequest{})
	must(t, err)
	got := ""
	for _, run := range answer.GetRuns() {
		outcome := fmt.Sprintf("+%d~%d", run.GetSummary().GetCreated(), run.GetSummary().GetUpdated())
		if run.GetProblem() != nil {
			outcome = fmt.Sprint("!", len(run.GetProblem().GetErrors()))
		}
		got = filepath.Base(run.GetFile()) + outcome + " " + got
	}
	if got = strings.TrimSpace(got); got != want {
		t.Errorf("the runs are %q, want %q", got, want)
	}
}

func TestDailyImportTakesEachFileOnceOnManyNodes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		dir := t.TempDir()
		nodes := []*node{n.start("--import-dir", dir, "--import-publish"), n.start("--import-dir", dir, "--import-publish")}
		wantRuns(t, "", nodes...)

		putFile(t, dir, "a.CSV", teaFile())
		putFile(t, dir, "b.csv", teaFile("TEA", "POT", "9.90", "free"))
		putFile(t, dir, "~$a.xlsx", "a spreadsheet's lock")
		putFile(t, dir, "photo.png", "not goods")
		n.nowMs.Store(nextRunMs - 1)
		wantRuns(t, "", nodes...)
		n.nowMs.Store(nextRunMs)
		wantRuns(t, "a.CSV+1~0 b.csv!1", nodes...)
		wantRuns(t, "a.CSV+1~0 b.csv!1", nodes...)
		for _, each := range nodes {
			each.wantGauge("flashsale_import_failed_files", 1)
		}
		if sales := n.catalogue(0).GetSales(); len(sales) != 1 {
			t.Errorf("published %v", sales)
		}

		// The next run is missed by five hours, and the one after by three days.
		n.nowMs.Add(29 * hourMs)
		wantRuns(t, "a.CSV+1~0 b.csv!1 b.csv!1", nodes...)
		putFile(t, dir, "a.CSV", teaFile("Tea", "Green tea"))
		putFile(t, dir, "b.csv", teaFile("TEA", "POT"))
		n.nowMs.Add(96 * hourMs)
		wantRuns(t, "a.CSV+1~0 b.csv!1 b.csv!1 a.CSV+0~1 b.csv+1~0", nodes...)
		nodes[0].wantGauge("flashsale_import_failed_files", 0)
	})
}

func TestDailyImportWaitsForItsFolderAndForAFileBeingWritten(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		dir := filepath.Join(t.TempDir(), "goods")
		n = n.start("--import-dir", dir, "--import-columns", "price=cost", "--import-date-order", "mdy")
		wantRuns(t, "goods!0", n)
		wantRuns(t, "goods!0", n)
		n.wantGauge("flashsale_import_failed_files", 1)

		must(t, os.Mkdir(dir, 0o700))
		putFile(t, dir, "a.csv", strings.NewReplacer("price", "cost", "2031-03-14", "04/05/2031").Replace(teaFile()))
		must(t, os.Chtimes(filepath.Join(dir, "a.csv"), time.Time{}, time.UnixMilli(n.nowMs.Load())))
		wantRuns(t, "goods!0", n)
		n.nowMs.Add(60_000)
		wantRuns(t, "goods!0 a.csv+1~0", n)
	})
}

func TestDailyImportRunsOnceOnADayThatSkipsOrRepeatsItsTime(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, n *node) {
		dir := t.TempDir()
		putFile(t, dir, "a.csv", "")
		n = n.start("--import-dir", dir, "--import-at", "02:30", "--timezone", "Europe/Berlin")
		for _, evening := range []time.Time{time.Date(2031, 3, 29, 22, 0, 0, 0, time.UTC), time.Date(2031, 10, 25, 22, 0, 0, 0, time.UTC)} {
			for quarter := range 24 {
				n.nowMs.Store(evening.Add(time.Duration(quarter) * 15 * time.Minute).UnixMilli())
				must(t, n.service.daily.Tick(t.Context()))
			}
		}
		// Each evening catches up on its own day's run, and each night has one more.
		wantRuns(t, "a.csv!1 a.csv!1 a.csv!1 a.csv!1", n)
	})
}

func TestBadSettingIsNamed(t *testing.T) {
	t.Parallel()
	for variable, arg := range map[string]string{
		"FLASHSALE_IMPORT_AT": "--import-at=25:00", "FLASHSALE_IMPORT_DATE_ORDER": "--import-date-order=ymd",
		"FLASHSALE_IMPORT_ENCODING": "--import-encoding=morse", "FLASHSALE_IMPORT_COLUMNS": "--import-columns=price",
		"FLASHSALE_ACTION_RETENTION": "--action-retention=0",
	} {
		config, _ := configure(t, arg)
		if err := config.Validate(); err == nil || !strings.Contains(err.Error(), variable) {
			t.Errorf("%s gives %v, want an error that names %s", arg, err, variable)
		}
	}
}
