package goods

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "example.com/flashsale/proto/flashsale/v1"
)

// cellDigestBytes is the share of one cell in a row's digest.
const cellDigestBytes = 8

// Digest stands for what each cell of a row says, however the file spells it.
func (f *File) Digest(row Row) ([]byte, error) {
	digest := make([]byte, 0, len(f.header.columns)*cellDigestBytes)
	for _, c := range f.header.columns {
		var alone pb.Sale
		c.fill(&alone, row.Sale)
		said, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(c.name), &alone)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(said)
		digest = append(digest, sum[:cellDigestBytes]...)
	}
	return digest, nil
}

// Overlay returns a stored sale as a row would have it. An empty cell resets
// its field, while a field that has no column keeps its value.
func (f *File) Overlay(stored *pb.Sale, row Row) *pb.Sale {
	sale := proto.CloneOf(stored)
	for _, c := range f.header.columns {
		c.fill(sale, row.Sale)
	}
	return sale
}

// Correct is Overlay for only those cells of a row's digest that an earlier digest lacks.
func (f *File) Correct(stored *pb.Sale, row Row, digest, earlier []byte) *pb.Sale {
	sale, known := proto.CloneOf(stored), slices.Collect(slices.Chunk(earlier, cellDigestBytes))
	for i, c := range f.header.columns {
		said := digest[i*cellDigestBytes:][:cellDigestBytes]
		if !slices.ContainsFunc(known, func(before []byte) bool { return bytes.Equal(before, said) }) {
			c.fill(sale, row.Sale)
		}
	}
	return sale
}

// fill sets the column's field or attribute of one sale to that of another.
func (c column) fill(to, from *pb.Sale) {
	if c.attribute == "" {
		c.copy(to, from)
		return
	}
	named := func(a *pb.Attribute) bool { return a.GetName() == c.attribute }
	switch given, at := slices.IndexFunc(from.Attributes, named), slices.IndexFunc(to.Attributes, named); {
	case given < 0:
		to.Attributes = slices.DeleteFunc(to.Attributes, named)
	case at < 0:
		to.Attributes = append(to.Attributes, from.Attributes[given])
	default:
		to.Attributes[at] = from.Attributes[given]
	}
}
