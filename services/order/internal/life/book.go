package life

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/flashsale/pkg/problem"
	pb "example.com/flashsale/proto/flashsale/v1"
)

// Limits on an address book. Lengths are in characters.
const (
	MaxAddresses       = 50
	maxRecipientLength = 200
	maxPhoneLength     = 50
	maxAddressLength   = 1000
)

// Book is a shopper's addresses, oldest first. Unless it is empty, exactly one is the default.
type Book []*pb.Address

// Default is nil for an empty book.
func (b Book) Default() *pb.Address { return b.find((*pb.Address).GetIsDefault) }

func (b Book) find(match func(*pb.Address) bool) *pb.Address {
	if i := slices.IndexFunc(b, match); i >= 0 {
		return b[i]
	}
	return nil
}

func (b Book) choose(id string) (*pb.Address, *problem.Error) {
	if id == "" {
		if len(b) == 0 {
			return nil, problem.New(pb.Code_CODE_ADDRESS_REQUIRED, "add an address first")
		}
		return b.Default(), nil
	}
	if address := b.find(func(a *pb.Address) bool { return a.Id == id }); address != nil {
		return address, nil
	}
	return nil, problem.NotFound("address")
}

// Save replaces the address with the given one's id or, if it has none, adds it under newID. Adding what
// the book already has is a repeat. The default moves only to an address that asks for it.
func (b *Book) Save(given *pb.Address, newID string) (*pb.Address, *problem.Error) {
	if refusal := checkAddress(given); refusal != nil {
		return nil, refusal
	}
	saved := b.find(func(a *pb.Address) bool {
		if given.Id != "" {
			return a.Id == given.Id
		}
		return a.Recipient == given.Recipient && a.Phone == given.Phone && a.Address == given.Address
	})
	switch {
	case saved != nil:
	case given.Id != "":
		return nil, problem.NotFound("address")
	case len(*b) >= MaxAddresses:
		return nil, problem.Conflict("an address book holds at most %d addresses; delete one first", MaxAddresses)
	default:
		saved = &pb.Address{Id: newID}
		*b = append(*b, saved)
	}
	saved.Recipient, saved.Phone, saved.Address = given.Recipient, given.Phone, given.Address
	if given.IsDefault || len(*b) == 1 {
		for _, address := range *b {
			address.IsDefault = address == saved
		}
	}
	return saved, nil
}

// Delete removes an address. If it was the default, the newest of the others takes over.
func (b *Book) Delete(id string) *problem.Error {
	rest := slices.DeleteFunc(*b, func(a *pb.Address) bool { return a.Id == id })
	if len(rest) == len(*b) {
		return problem.NotFound("address")
	}
	if len(rest) > 0 && rest.Default() == nil {
		rest[len(rest)-1].IsDefault = true
	}
	*b = rest
	return nil
}

// checkAddress never quotes what it refuses, because a refusal may reach a log.
func checkAddress(address *pb.Address) *problem.Error {
	for _, field := range []struct {
		name, text string
		maxLength  int
	}{
		{"recipient", address.GetRecipient(), maxRecipientLength},
		{"phone", address.GetPhone(), maxPhoneLength},
		{"address", address.GetAddress(), maxAddressLength},
	} {
		switch {
		case strings.TrimSpace(field.text) == "":
			return problem.Invalid("%s is required", field.name)
		case utf8.RuneCountInString(field.text) > field.maxLength:
			return problem.Invalid("%s may have at most %d characters", field.name, field.maxLength)
		case strings.ContainsFunc(field.text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
			return problem.Invalid("%s has a control character", field.name)
		}
	}
	return nil
}
