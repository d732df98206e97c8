package evidence

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Domain returns the name that a URL's host is registered under, in ASCII; or else its host, or "".
func Domain(address string) string {
	scheme, host, hasScheme := strings.Cut(strings.TrimSpace(address), "//")
	if hasScheme = hasScheme && !strings.ContainsAny(scheme, "./?#"); !hasScheme {
		host = scheme
	}
	if end := strings.IndexAny(host, "/?#"); end >= 0 { // The path need not be well-formed.
		host = host[:end]
	}
	parsed, err := url.Parse("//" + host)
	if err != nil || (!hasScheme && (parsed.User != nil || !strings.Contains(host, "."))) {
		return ""
	}
	host = strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if registered, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return registered
	}
	return host
}
