package daily

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/flashsale/services/activity/internal/sheet"
)

// quietFor is how long a file must have been left alone. The first half of a CSV is a valid file too.
const quietFor = 2 * time.Second

var errStillWritten = errors.New("the file is still being written")

// listFiles names the files to import. An old .xls is among them, so that it fails in plain view.
func listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		isLockOrHidden := strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".")
		if !entry.IsDir() && !isLockOrHidden && slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx", ".xls"}, strings.ToLower(filepath.Ext(name))) {
			names = append(names, name)
		}
	}
	return names, err
}

// readFile reads just enough of a file that is too large for the import to refuse it.
func readFile(path string, now time.Time) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case now.Sub(info.ModTime()).Abs() < quietFor:
		return nil, errStillWritten
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, sheet.MaxBytes+1))
	return data, errors.Join(err, file.Close())
}

// printable escapes a file name that is not UTF-8, which no message could carry.
func printable(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return strconv.Quote(name)
}
