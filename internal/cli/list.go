package cli

import (
	"context"
	"fmt"
	"iter"

	"github.com/spf13/cobra"
)

// listing is a command that prints a list.
type listing[Item any] struct {
	use, short string
	items      func(ctx context.Context, s session, args []string) iter.Seq2[Item, error]
	header     []string
	row        func(t *terminal, item Item) []string
	// none is printed in place of an empty table.
	none string
}

// listed is a list as JSON.
type listed[Item any] struct {
	Items []Item `json:"items"`
	// More tells whether --limit left some out.
	More bool `json:"more"`
}

func (l listing[Item]) command(o *options) *cobra.Command {
	var limit uint
	command := o.command(l.use, l.short, func(ctx context.Context, s session, args []string) error {
		list := listed[Item]{Items: []Item{}}
		for item, err := range l.items(ctx, s, args) {
			if err != nil {
				return err
			}
			if list.More = limit > 0 && uint(len(list.Items)) == limit; list.More {
				break
			}
			list.Items = append(list.Items, item)
		}
		return show(s.terminal, list, func() { l.print(s.terminal, list) })
	})
	command.Flags().UintVar(&limit, "limit", 100, "show at most `N`, or all for 0")
	return command
}

func (l listing[Item]) print(t *terminal, list listed[Item]) {
	if len(list.Items) == 0 {
		t.line("%s", l.none)
		return
	}
	rows := [][]string{l.header}
	for _, item := range list.Items {
		rows = append(rows, l.row(t, item))
	}
	t.table(rows...)
	if list.More {
		fmt.Fprintln(t.notices, "There are more; --limit 0 shows all.")
	}
}
