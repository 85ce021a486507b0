// Package pages is what the storefront and the console have in common: serving
// embedded files, the headers that make a page safe, and the scripts and styles
// under shared/.
package pages

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"time"

	"github.com/cespare/xxhash/v2"
)

//go:embed shared
var shared embed.FS

// Assets serves the folder "assets" of site at /assets/, and the shared files
// at /assets/shared/. There are no listings, and only GET and HEAD are allowed.
//
// site is embedded in the binary, so a failure to read it is a fault of the
// build, and Assets panics.
func Assets(site fs.FS) http.Handler {
	mux := http.NewServeMux()
	mount(mux, "/", site, "assets")
	mount(mux, "/assets/", shared, "shared")
	return mux
}

func mount(mux *http.ServeMux, prefix string, tree fs.FS, root string) {
	err := fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		mux.Handle("GET "+prefix+name, File(path.Base(name), content))
		return err
	})
	if err != nil {
		panic(fmt.Errorf("read embedded files: %w", err))
	}
}

// File serves fixed content with an ETag, as the type that name's extension gives.
func File(name string, content []byte) http.Handler {
	etag := fmt.Sprintf(`"%016x"`, xxhash.Sum64(content))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Names carry no version. Asking each time keeps a browser from running
		// the modules of two releases together.
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", etag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
