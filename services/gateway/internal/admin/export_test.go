package admin

import "testing"

func TestOnlyTextThatASpreadsheetWouldChangeIsGuarded(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"=1+1", "+8613800138000", "-2+3", "@SUM(A1)", "\t=1", "\rx", "  =1", "\u3000=1", "＝1+1", "'quoted",
		"0042", "123456789012345678", "1E5", "3/4", "2031-03-14", "1,000", "50%", ".5", "(12)",
		"MAR-01", "SEPT2", "1-Dec", "March 14, 2031", "2031-03-14 10:00", "3月14日", "1 1/2", "8 PM", "$5", "００４２", "TRUE",
	} {
		if got := asText(text); got != "'"+text {
			t.Errorf("asText(%q) = %q, want an apostrophe before it", text, got)
		}
	}
	for _, text := range []string{"", "Mei", "a=b", "TEA-0017", "12 Willow Lane", "May", "12 May Street", "MARS-1", "138 0013 8000", "13800138000", "7", "北京\n=1", `say "hi"`} {
		if got := asText(text); got != text {
			t.Errorf("asText(%q) = %q, want it unchanged", text, got)
		}
	}
}
