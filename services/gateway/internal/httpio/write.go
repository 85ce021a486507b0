// Package httpio reads requests and writes answers in the manner that the shopper and admin APIs share:
// JSON, RFC 9457 problems, and bounded input with clear messages.
package httpio

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// Header values that are shared between answers, so that setting one allocates nothing. Nothing writes
// to them, and their capacity of one makes an append copy.
var (
	jsonType = []string{"application/json"}
	noStore  = []string{"no-store"}
)

// Encode turns one of the API's own types into JSON.
func Encode[Body any](body Body) []byte {
	encoded, err := json.Marshal(body)
	if err != nil {
		panic(err) // the type is wrong, whatever its value
	}
	return encoded
}

// WriteJSON sends an answer that no cache may keep.
func WriteJSON[Body any](w http.ResponseWriter, status int, body Body) {
	WriteEncoded(w, status, Encode(body))
}

// WriteEncoded is WriteJSON for a body that is encoded already.
func WriteEncoded(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"], header["Cache-Control"] = jsonType, noStore
	send(w, status, body)
}

// WriteEmpty sends 204.
func WriteEmpty(w http.ResponseWriter) {
	w.Header()["Cache-Control"] = noStore
	w.WriteHeader(http.StatusNoContent)
}

// smallBodyBytes is the size up to which net/http works out Content-Length by itself.
const smallBodyBytes = 2048

func send(w http.ResponseWriter, status int, body []byte) {
	if len(body) > smallBodyBytes {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only when the client has left
}
