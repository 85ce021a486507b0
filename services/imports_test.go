package services_test

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "example.com/flashsale/"

// serviceOf names the service that a package belongs to, or is empty.
func serviceOf(path string) string {
	rest, inService := strings.CutPrefix(path, module+"services/")
	if !inService {
		return ""
	}
	name, _, _ := strings.Cut(rest, "/")
	return name
}

// The imports count at any depth, so a detour through internal/ is found too. So do those of tests.
func TestNoServiceImportsAnotherAndPlumbingImportsNone(t *testing.T) {
	const format = `{{.ImportPath}} {{join .Deps " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, module+"services/...", module+"pkg/...", module+"proto/...").Output()
	if err != nil {
		t.Fatal(err)
	}

	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		own := serviceOf(paths[0])
		seen[own] = true
		for _, imported := range paths[1:] {
			if other := serviceOf(imported); other != "" && other != own {
				t.Errorf("%s depends on %s; services meet only through proto/", paths[0], imported)
			}
		}
	}
	for _, owner := range []string{"", "activity", "gateway", "order", "seckill"} {
		if !seen[owner] {
			t.Errorf("go list named no package of the service %q", owner)
		}
	}
}
