package goods

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/flashsale/pkg/money"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// kind is how a field's cells are written.
type kind int

const (
	textKind kind = iota
	numberKind
	timeKind
)

// field is a field of a sale that a column can fill.
type field struct {
	name     string
	aliases  []string
	required bool
	kind     kind
	// read sets the field from a cell that is not empty.
	read func(r *reader, c cell, sale *pb.Sale) error
}

var (
	pieces  = []string{"pcs", "pc", "pieces", "unit", "units", "件", "个", "台", "份"}
	seconds = []string{"s", "sec", "seconds", "秒"}
)

// fields is in the order of reading: the currency comes before the prices.
var fields = []field{
	{"sku", []string{"商品编码"}, true, textKind, func(_ *reader, c cell, s *pb.Sale) (err error) {
		s.Sku, err = c.sku()
		return err
	}},
	{"title", []string{"name", "商品名称"}, true, textKind, func(_ *reader, c cell, s *pb.Sale) error {
		s.Title = c.line()
		return nil
	}},
	{"currency", []string{"币种", "货币"}, false, textKind, func(r *reader, c cell, s *pb.Sale) error {
		if namesCurrency(c.text, r.currency) {
			return nil
		}
		currency, err := money.ParseCurrency(c.text)
		s.Currency = cmp.Or(string(currency), s.Currency)
		return err
	}},
	{"price", []string{"sale price", "秒杀价"}, true, numberKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.Price, err = r.numbers.amount(c, money.Currency(s.Currency))
		return err
	}},
	{"list_price", []string{"原价"}, false, numberKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		if s.ListPrice, err = r.numbers.amount(c, money.Currency(s.Currency)); err == nil && s.ListPrice == 0 {
			return fmt.Errorf("%s is below the price; leave the cell empty if there is no list price", c)
		}
		return err
	}},
	{"stock", []string{"quantity", "库存"}, true, numberKind, func(r *reader, c cell, s *pb.Sale) error {
		stock, err := r.numbers.count(c, pieces)
		s.Stock = int64(stock)
		return err
	}},
	{"limit", []string{"限购"}, false, numberKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.Limit, err = r.numbers.count(c, pieces)
		return err
	}},
	{"starts_at", []string{"start time", "开始时间"}, true, timeKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.StartsAtMs, err = r.times.readMs(c)
		return err
	}},
	{"ends_at", []string{"end time", "结束时间"}, true, timeKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.EndsAtMs, err = r.times.readMs(c)
		return err
	}},
	{"image_url", []string{"image", "图片"}, false, textKind, func(_ *reader, c cell, s *pb.Sale) error {
		s.ImageUrl = c.text
		return nil
	}},
	{"description", []string{"描述"}, false, textKind, func(_ *reader, c cell, s *pb.Sale) error {
		s.Description = c.paragraphs()
		return nil
	}},
	{"hold_seconds", []string{"保留秒数"}, false, numberKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.HoldSeconds, err = r.numbers.count(c, seconds)
		return err
	}},
	{"pay_seconds", []string{"支付秒数"}, false, numberKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.PaySeconds, err = r.numbers.count(c, seconds)
		return err
	}},
	{"checkout", []string{"下单方式"}, false, textKind, func(_ *reader, c cell, s *pb.Sale) (err error) {
		s.Checkout, err = c.checkout()
		return err
	}},
	{"draw_at", []string{"draw time", "抽签时间"}, false, timeKind, func(r *reader, c cell, s *pb.Sale) (err error) {
		s.DrawAtMs, err = r.times.readMs(c)
		return err
	}},
	{"eligibility", []string{"参与资格"}, false, textKind, func(_ *reader, c cell, s *pb.Sale) (err error) {
		s.Eligibility, err = c.eligibility()
		return err
	}},
	{"challenge", []string{"人机验证"}, false, textKind, func(_ *reader, c cell, s *pb.Sale) (err error) {
		s.Challenge, err = c.yesOrNo()
		return err
	}},
}

// fieldNamed finds the field with that name or alias, which must be folded.
func fieldNamed(folded string) (field, bool) {
	for _, f := range fields {
		if fold(f.name) == folded || slices.ContainsFunc(f.aliases, func(alias string) bool { return fold(alias) == folded }) {
			return f, true
		}
	}
	return field{}, false
}

// copy sets the field of one sale to that of another.
func (f field) copy(to, from *pb.Sale) {
	name := protoreflect.Name(f.name)
	if f.kind == timeKind {
		name += "_ms"
	}
	source, target := from.ProtoReflect(), to.ProtoReflect()
	if descriptor := source.Descriptor().Fields().ByName(name); source.Has(descriptor) {
		target.Set(descriptor, source.Get(descriptor))
	} else {
		target.Clear(descriptor)
	}
}
