package stack

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
)

// Build compiles the flashsale command into dir with extra go build flags, and returns its path.
func Build(ctx context.Context, dir string, flags ...string) (string, error) {
	binary := filepath.Join(dir, "flashsale")
	args := slices.Concat([]string{"build", "-o", binary}, flags, []string{"example.com/flashsale/cmd/flashsale"})
	if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build flashsale: %w\n%s", err, output)
	}
	return binary, nil
}
