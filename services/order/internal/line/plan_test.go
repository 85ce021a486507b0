package line

import (
	"fmt"
	"strings"
	"testing"

	"example.com/flashsale/pkg/sqldb"
)

// A wrong plan gives right answers, at the cost of reading the whole line for each poll.
func TestLookUpsUseTheirIndex(t *testing.T) {
	onBothDatabases(t, func(f *fixture) {
		f.join(early, crowd("u", 2000, 1)...)
		explain := map[sqldb.Dialect]string{sqldb.MySQL: "EXPLAIN FORMAT=TRADITIONAL", sqldb.SQLite: "EXPLAIN QUERY PLAN"}[f.line.db.Dialect]
		for by, index := range map[lookup]string{byUserID: "line_entries_by_user", byEntryID: "line_entries_by_id"} {
			for _, keys := range []int{2, 100} {
				var plan struct{ Key, Detail string }
				query := fmt.Sprint(explain, " SELECT * FROM line_entries WHERE ", by)
				f.must(f.line.db.Read(f.Context()).Raw(query, f.terms.SaleId, users(crowd("u", keys, 1))).Scan(&plan).Error)
				if !strings.Contains(plan.Key+plan.Detail, index) {
					f.Errorf("%q with %d keys runs as %+v, want %s", by, keys, plan, index)
				}
			}
		}
	})
}
