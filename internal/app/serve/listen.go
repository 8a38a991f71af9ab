package serve

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// ErrAddress is wrapped by the error for an address that the preview will not listen on.
var ErrAddress = errors.New("the preview listens only on this computer, at an address such as 127.0.0.1:3000")

// Listen opens a loopback address. An empty host means 127.0.0.1.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("cannot serve at %q: %w", address, ErrAddress)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot serve at %s (%w); choose another port with --addr", address, opErr.Err)
	}
	return listener, err
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback()
}

// isLocalHost checks a request's Host header. Another site could otherwise
// read the unpublished book by DNS rebinding.
func isLocalHost(header string) bool {
	host, _, err := net.SplitHostPort(header)
	if err != nil {
		host = strings.Trim(header, "[]")
	}
	return strings.EqualFold(host, "localhost") || isLoopback(host)
}
