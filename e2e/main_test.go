package e2e

import (
	"testing"

	"example.com/flashsale/e2e/shop"
)

func TestMain(m *testing.M) { shop.Main(m) }
