// Package servers starts private, throwaway Redis, RabbitMQ and MariaDB (or MySQL) servers for
// tests, benchmarks and the local stack.
//
// Each server gets free loopback ports and a temporary folder, and keeps its durability defaults.
// Programs are found on PATH, so putting another release first on PATH selects it.
package servers

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/flashsale/internal/servers/proc"
)

// ErrNotInstalled means that a server's program was not found.
var ErrNotInstalled = errors.New("not installed")

// Installed returns ErrNotInstalled for each of the three servers that is missing.
func Installed() error {
	_, redis := find(redisProgram)
	_, rabbitMQ := find(rabbitMQProgram)
	_, mySQL := find(mySQLProgram)
	return errors.Join(redis, rabbitMQ, mySQL)
}

// find also looks in /usr/sbin, which Debian leaves off an ordinary user's PATH.
func find(program string) (string, error) {
	for _, name := range []string{program, filepath.Join("/usr/sbin", program)} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is %w", program, ErrNotInstalled)
}

// Server is what the three servers share: a process that can be killed, stopped, frozen and started
// again on the same ports and data.
type Server struct {
	*proc.Process
	// Port is where clients connect.
	Port proc.Port

	ports proc.Ports
}

// newServer finds the program, and gives it a port and a folder.
func newServer(program string) (*Server, error) {
	path, err := find(program)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "flashsale-"+program+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{Process: &proc.Process{Name: program, Path: path, Dir: dir}}
	s.LogFile = s.file("output.log")
	if err := s.ports.Reserve(&s.Port); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close kills the server and deletes its data.
func (s *Server) Close() error {
	s.Kill()
	s.ports.Release()
	return os.RemoveAll(s.Dir)
}

func (s *Server) file(name string) string { return filepath.Join(s.Dir, name) }
