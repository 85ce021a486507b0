package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// save downloads to a new file, or to standard output for "-". The file gets its name only once it is
// whole, and only its owner can read it, as it may hold addresses.
func (t *terminal) save(path string, download func(io.Writer) error) error {
	if path == "-" {
		if t.json {
			return errors.New("with --json, name a file to write")
		}
		return download(t.out)
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			err = fmt.Errorf("%s exists; remove it or choose another name", path)
		}
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(download(partial), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), path); err != nil {
		return err
	}
	return show(t, map[string]string{"file": path}, func() { t.line("Wrote %s.", path) })
}
