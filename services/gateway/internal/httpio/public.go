package httpio

import (
	"bufio"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Public is an answer that is the same for everyone, encoded once and ready for any cache.
type Public struct {
	body         []byte
	etag         []string
	cacheControl []string
}

// NewPublic prepares a JSON body that a cache may keep for so many seconds.
func NewPublic(body []byte, maxAgeSeconds int) Public {
	public := newHeaders(xxhash.Sum64(body), maxAgeSeconds)
	public.body = body
	return public
}

func newHeaders(hash uint64, maxAgeSeconds int) Public {
	return Public{
		etag:         []string{`"` + strconv.FormatUint(hash, 36) + `"`},
		cacheControl: []string{"public, max-age=" + strconv.Itoa(maxAgeSeconds)},
	}
}

// Write sends the answer, or 304 to a client that has it.
func (p *Public) Write(w http.ResponseWriter, r *http.Request) {
	if p.begin(w, r) {
		send(w, http.StatusOK, p.body)
	}
}

// begin sets the headers, and reports whether the client needs the body.
func (p *Public) begin(w http.ResponseWriter, r *http.Request) bool {
	header := w.Header()
	header["Etag"], header["Cache-Control"] = p.etag, p.cacheControl
	// A search for the quoted tag also finds it in a list, and in the weak form that a compressing proxy makes.
	for _, known := range r.Header["If-None-Match"] {
		if known == "*" || strings.Contains(known, p.etag[0]) {
			w.WriteHeader(http.StatusNotModified)
			return false
		}
	}
	header["Content-Type"] = jsonType
	return true
}

// listBuffers make a page cost a few system calls, and the same memory however long it is.
var listBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// WritePublicList is Write for an api.List whose items are encoded already.
func WritePublicList(w http.ResponseWriter, r *http.Request, items []*Public, nextCursor string, maxAgeSeconds int) {
	const head = `{"items":[`
	tail := `],"next_cursor":` + string(Encode(nextCursor)) + `}`
	// Neither a hash nor a buffer fails, and a client that has left needs no word.
	hash, length := xxhash.New(), len(head)+max(len(items)-1, 0)+len(tail)
	_, _ = hash.WriteString(tail)
	for _, item := range items {
		_, _ = hash.WriteString(item.etag[0])
		length += len(item.body)
	}
	if list := newHeaders(hash.Sum64(), maxAgeSeconds); !list.begin(w, r) {
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(length))

	out := listBuffers.Get().(*bufio.Writer)
	out.Reset(w)
	_, _ = out.WriteString(head)
	for i, item := range items {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_, _ = out.Write(item.body)
	}
	_, _ = out.WriteString(tail)
	_ = out.Flush()
	out.Reset(nil)
	listBuffers.Put(out)
}
