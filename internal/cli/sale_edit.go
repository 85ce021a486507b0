package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/flashsale/internal/api"
)

func (o *options) createSale() *cobra.Command {
	var input api.SaleInput
	var publish bool
	command := o.command("create", "Create a draft", func(ctx context.Context, s session, _ []string) error {
		draft, err := s.CreateSale(ctx, input)
		if err != nil || !publish {
			return s.showSale(draft, err)
		}
		sale, err := s.Publish(ctx, draft.ID)
		if err != nil {
			return fmt.Errorf("the draft %s was created, but publishing it failed: %w", draft.ID, err)
		}
		return s.showSale(sale, nil)
	})
	command.Example = `  flashsale sales create --sku TEA-17 --title "Longjing tea" --price 19.90 --stock 200 \
    --starts-at 2031-03-14T10:00 --ends-at 2031-03-14T12:00 --publish`
	saleFlags(command.Flags(), &input)
	command.Flags().BoolVar(&publish, "publish", false, "publish it at once")
	return command
}

func (o *options) editSale() *cobra.Command {
	var changes api.SaleInput
	command := o.command("edit SALE", "Change a sale; an empty value clears a field", func(ctx context.Context, s session, args []string) error {
		if reflect.ValueOf(changes).IsZero() {
			return errors.New("name what to change, such as --price 9.90")
		}
		return s.showSale(s.EditSale(ctx, args[0], changes))
	})
	saleFlags(command.Flags(), &changes)
	command.Flags().Func("if-version", "refuse unless the sale is still at this `version`", setter(&changes.Version, parseNumber[int64]))
	return command
}

// saleFlags declares a flag for each field. The shop checks the values.
func saleFlags(flags *pflag.FlagSet, sale *api.SaleInput) {
	flags.SortFlags = false
	text := func(name, usage string, field *api.Field[string]) {
		flags.Func(name, usage, setter(field, asIs[string]))
	}
	text("sku", "the goods' `code`", &sale.SKU)
	text("title", "the goods' `name`", &sale.Title)
	text("price", "the sale's `price`, such as 19.90", &sale.Price)
	flags.Func("stock", "the number of `units`; once published, use sales stock", setter(&sale.Stock, parseNumber[int64]))
	text("starts-at", "the `time` of the start, in the shop's zone unless it has an offset", &sale.StartsAt)
	text("ends-at", "the `time` of the end", &sale.EndsAt)
	text("list-price", "the usual `price`", &sale.ListPrice)
	text("currency", "the ISO 4217 `code`, if it is not the shop's own", &sale.Currency)
	text("description", "plain `text` about the goods", &sale.Description)
	text("image-url", "the `URL` of a picture", &sale.ImageURL)
	flags.Func("attribute", "a line of the description, as `NAME=VALUE`; repeat it to give them all", setter(&sale.Attributes,
		func(text string) ([]api.Attribute, error) {
			name, value, err := cutPair(text)
			return append(sale.Attributes.Value, api.Attribute{Name: name, Value: value}), err
		}))
	flags.Func("limit", "the most `units` for one shopper (1 in a new sale)", setter(&sale.Limit, parseNumber[int32]))
	flags.Func("hold-seconds", "the `seconds` that a winner has to confirm (300 in a new sale)", setter(&sale.HoldSeconds, parseNumber[int32]))
	flags.Func("pay-seconds", "the `seconds` that a confirmed order has to be paid (900 in a new sale)", setter(&sale.PaySeconds, parseNumber[int32]))
	flags.Func("checkout", "the `way` to check out: confirm, or auto to the default address", setter(&sale.Checkout, asIs[api.Checkout]))
	text("draw-at", "the `time` at which the entries so far are shuffled and served", &sale.DrawAt)
	flags.Func("eligibility", "admit only shoppers whose token has `CLAIM=VALUE,…`", setter(&sale.Eligibility,
		func(text string) (api.Eligibility, error) {
			claim, values, err := cutPair(text)
			return api.Eligibility{Claim: claim, Values: api.Map(strings.Split(values, ","), strings.TrimSpace)}, err
		}))
	flags.BoolFunc("challenge", "have shoppers pass the challenge; =false lifts that", setter(&sale.Challenge, strconv.ParseBool))
}

// setter gives a flag's function, which sets the field or, for an empty value, clears it.
func setter[T any](field *api.Field[T], parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		if text == "" {
			*field = api.Null[T]()
			return nil
		}
		value, err := parse(text)
		*field = api.Set(value)
		return err
	}
}

func asIs[T ~string](text string) (T, error) { return T(text), nil }

func parseNumber[N int32 | int64](text string) (N, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || int64(N(n)) != n {
		return 0, errors.New("it must be a whole number within its range")
	}
	return N(n), nil
}

func cutPair(text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	if !found {
		return "", "", errors.New("it must be a name, = and a value")
	}
	return strings.TrimSpace(name), strings.TrimSpace(value), nil
}
