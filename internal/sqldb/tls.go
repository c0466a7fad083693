package sqldb

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// tlsAdvice is how to tell that a server lacks TLS, and what its URL then needs.
type tlsAdvice struct {
	// absent are phrases in the driver's errors.
	absent []string
	// off does without TLS, and trust accepts a certificate that the machine does not know.
	off, trust string
}

// explain returns the cause and remedy of a failure to connect, if TLS is to blame.
func (a tlsAdvice) explain(err error) (explanation, bool) {
	said := func(phrase string) bool { return strings.Contains(err.Error(), phrase) }
	switch {
	case said("x509:"):
		return explanation{"the server's certificate is not trusted", a.trust}, true
	case slices.ContainsFunc(a.absent, said):
		remedy := "if the server has no TLS, turn it on, or add " + a.off + " to the URL to send everything unencrypted"
		return explanation{advice[unreachable].cause, remedy}, true
	}
	return explanation{}, false
}

// isLoopback reports whether a host, with or without a port, is this machine. No
// host at all is, to every driver. A name is never looked up, as the answer could change.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "" || strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
