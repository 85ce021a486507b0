package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
)

// Request is one HTTP request.
type Request struct {
	Method, Path string
	// Token is the bearer token, if any.
	Token string
	// Headers are whole lines, each ending in CRLF.
	Headers string
	Body    string
}

// Conn is a kept-alive connection.
type Conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	host    string
	out, in []byte
	busy    int64
}

func newConn(socket net.Conn, host string) *Conn {
	return &Conn{socket: socket, reader: bufio.NewReader(socket), host: host}
}

func (c *Conn) write(parts ...string) {
	for _, part := range parts {
		c.out = append(c.out, part...)
	}
}

func (c *Conn) roundTrip(r Request) (status int, body []byte, err error) {
	c.out = c.out[:0]
	c.write(r.Method, " ", r.Path, " HTTP/1.1\r\nHost: ", c.host, "\r\n", r.Headers)
	if r.Token != "" {
		c.write("Authorization: Bearer ", r.Token, "\r\n")
	}
	if r.Body != "" {
		c.write("Content-Type: application/json\r\nContent-Length: ", strconv.Itoa(len(r.Body)), "\r\n")
	}
	c.write("\r\n", r.Body)
	if _, err := c.socket.Write(c.out); err != nil {
		return 0, nil, err
	}
	if status, err = c.readAnswer(); err != nil {
		return 0, nil, fmt.Errorf("read the answer to %s %s: %w", r.Method, r.Path, err)
	}
	return status, c.in, nil
}

// readAnswer takes only what net/http sends for a short reply: one with a Content-Length.
func (c *Conn) readAnswer() (status int, err error) {
	line, err := c.reader.ReadSlice('\n')
	if err != nil {
		return 0, err
	}
	code, isHTTP := bytes.CutPrefix(line, []byte("HTTP/1.1 "))
	if !isHTTP || len(code) < 3 {
		return 0, errors.New("it is not HTTP/1.1")
	}
	if status, err = strconv.Atoi(string(code[:3])); err != nil {
		return 0, err
	}
	length := -1
	for len(line) > len("\r\n") {
		if line, err = c.reader.ReadSlice('\n'); err != nil {
			return 0, err
		}
		if value, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(value))); err != nil {
				return 0, err
			}
		}
	}
	if length < 0 {
		return 0, errors.New("it has no Content-Length")
	}
	c.in = slices.Grow(c.in[:0], length)[:length]
	_, err = io.ReadFull(c.reader, c.in)
	return status, err
}
