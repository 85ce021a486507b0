package pb

import "strings"

// Names spells an enum's values as users see them: STATE_SOLD_OUT is "sold_out".
type Names[E ~int32] struct {
	byValue []string
}

// The spellings of the enums that reach users.
var (
	Codes         = newNames[Code](Code_name)
	States        = newNames[State](State_name)
	Checkouts     = newNames[Checkout](Checkout_name)
	PaymentStates = newNames[PaymentState](PaymentState_name)
	Verdicts      = newNames[Verdict](Verdict_name)
	DateOrders    = newNames[DateOrder](DateOrder_name)
	ImportChanges = newNames[ImportChange](ImportChange_name)
)

func newNames[E ~int32](generated map[int32]string) Names[E] {
	prefix := strings.TrimSuffix(generated[0], "UNSPECIFIED")
	names := make([]string, len(generated))
	for value := 1; value < len(names); value++ {
		names[value] = strings.ToLower(strings.TrimPrefix(generated[int32(value)], prefix))
	}
	return Names[E]{names}
}

// Name spells a value. It is empty for one that is unspecified or unknown.
func (n Names[E]) Name(value E) string {
	if value < 0 || int(value) >= len(n.byValue) {
		return ""
	}
	return n.byValue[value]
}

// Parse finds the value with that spelling. The empty name is the unspecified value.
func (n Names[E]) Parse(name string) (E, bool) {
	for value, known := range n.byValue {
		if known == name {
			return E(value), true
		}
	}
	return 0, false
}

// All lists the spellings, for messages and metric labels.
func (n Names[E]) All() []string { return n.byValue[1:] }
