package bench

import (
	"fmt"
	"html"
	"os"
	"strings"
)

// writeChart draws a bar for each figure that is a share of the ceiling, with a line for its range.
func (r *report) writeChart(path string) error {
	if path == "" {
		return nil
	}
	const left, full, top, pitch = 230, 440, 36, 26
	var bars strings.Builder
	y := top
	for _, row := range r.rows {
		if row.against != ofCeiling {
			continue
		}
		low, median, high := spread(row.samples, sample.ratio)
		fmt.Fprintf(&bars, `<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+14, html.EscapeString(row.name))
		fmt.Fprintf(&bars, `<rect x="%d" y="%d" width="%.0f" height="18" rx="2" fill="#d9402a"/>`, left, y, median*full)
		fmt.Fprintf(&bars, `<path d="M%.0f %dH%.0f" stroke="#222" stroke-width="2"/>`, left+low*full, y+9, left+high*full)
		fmt.Fprintf(&bars, `<text x="%.0f" y="%d">%.0f%%</text>`+"\n", left+high*full+6, y+14, 100*median)
		y += pitch
	}
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 %[1]d" font-family="sans-serif" font-size="13" fill="#222">
<rect width="760" height="%[1]d" fill="#fff"/>
<path d="M%[2]d 28V%[3]d" stroke="#999" stroke-dasharray="4"/>
<text x="%[2]d" y="20" text-anchor="middle">a bare net/http handler</text>
%[4]s</svg>
`, y+8, left+full, y, bars.String())
	return os.WriteFile(path, []byte(svg), 0o644)
}
