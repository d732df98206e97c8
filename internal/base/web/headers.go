package web

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// retryAfter returns the wait that an answer asks for outright, or 0.
func retryAfter(header http.Header) time.Duration {
	return cmp.Or(timeUntil(header.Get("Retry-After"), header), timeUntil(header.Get("Retry-After-Ms")+"ms", header))
}

// quota is one of a server's rate limits, as its headers give it.
type quota struct{ remaining, reset string }

var (
	remainingParameter = regexp.MustCompile(`[;,]\s*(?:r|remaining)=([\d.]+)`)
	resetParameter     = regexp.MustCompile(`[;,]\s*(?:t|reset)=([\d.]+)`)
	nextPolicy         = regexp.MustCompile(`,\s*(?:"[^"]*"|[\w-]+\s*;)`)
)

// quotas reads `RateLimit: "api";r=0;t=55`, its older form `limit=9, remaining=0, reset=55`, and
// pairs such as RateLimit-Reset or X-RateLimit-Reset-Tokens with their Remaining.
func quotas(header http.Header) (all []quota) {
	parameter := func(pattern *regexp.Regexp, policy string) string {
		if match := pattern.FindStringSubmatch(";" + policy); match != nil {
			return match[1]
		}
		return ""
	}
	for _, policy := range nextPolicy.Split(strings.Join(header.Values("RateLimit"), ","), -1) {
		all = append(all, quota{parameter(remainingParameter, policy), parameter(resetParameter, policy)})
	}
	for name := range header {
		if name = strings.ToLower(name); strings.Contains(strings.ReplaceAll(name, "-", ""), "ratelimit") && strings.Contains(name, "reset") {
			remaining := strings.NewReplacer("reset-after", "remaining", "reset", "remaining").Replace(name)
			all = append(all, quota{header.Get(remaining), header.Get(name)})
		}
	}
	return all
}

func (q quota) isSpent() bool {
	n, err := strconv.ParseFloat(q.remaining, 64)
	return err == nil && n < 1
}

func isSpent(header http.Header) bool {
	for _, q := range quotas(header) {
		if q.isSpent() {
			return true
		}
	}
	return false
}

// windowEnd returns how long it is until every spent quota is renewed. If none is said to be spent, it is the first that may be.
func windowEnd(header http.Header) time.Duration {
	var spent, unknown time.Duration
	for _, q := range quotas(header) {
		switch end := timeUntil(q.reset, header); {
		case q.isSpent():
			spent = max(spent, end)
		case q.remaining == "" && end > 0:
			unknown = min(cmp.Or(unknown, end), end)
		}
	}
	return cmp.Or(spent, unknown)
}

// timeUntil reads seconds, a duration such as 6m0s, a date, or a Unix time in seconds or milliseconds. It is 0 for anything else.
func timeUntil(value string, header http.Header) time.Duration {
	const unixTimes, year = 1e9, 365 * 24 * time.Hour // No wait is as long as the first, which is 31 years.
	now, err := http.ParseTime(header.Get("Date"))    // The server's clock, since ours may differ.
	if err != nil {
		now = time.Now()
	}
	var span time.Duration
	if n, err := strconv.ParseFloat(value, 64); err == nil && n > 0 {
		if n >= unixTimes*1000 {
			n /= 1000
		}
		if n >= unixTimes {
			n -= float64(now.Unix())
		}
		span = time.Duration(min(n, year.Seconds()) * float64(time.Second))
	} else if duration, err := time.ParseDuration(value); err == nil {
		span = duration
	} else if date, err := http.ParseTime(value); err == nil {
		span = date.Sub(now)
	} else if date, err := time.Parse(time.RFC3339, value); err == nil {
		span = date.Sub(now)
	}
	return min(max(span, 0), year)
}
