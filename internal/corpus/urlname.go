package corpus

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/base/digest"
)

// A URL's name in a manifest has no password and no query, either of which may be a secret. What is left of the query
// once its signature is out picks the file, and the name ends in a digest of that.
const queryMark = "#query-"

var (
	markedName = regexp.MustCompile(queryMark + `[0-9a-f]{16}$`)
	// A manifest of storage format 1 has a digest of the whole query in the query's place.
	formerName = regexp.MustCompile(`^(https?://[^?#]+)\?([0-9a-f]{16})$`)

	// Of S3, Google Cloud Storage, Azure, CloudFront, Alibaba, Tencent, Swift and Akamai, and the usual names for a key.
	signature = regexp.MustCompile(`^(sig|signature|x-(amz|goog|oss|tos)-(signature|security-token)|q-signature|temp_url_sig|hdnts|__token__|(access|auth|api|private)[-_]?token|api[-_]?key)$`)
	// These may pick the file too, unless the path names one.
	looseSignature = regexp.MustCompile(`^(token|auth|authorization|jwt|hmac|sign|secret|password)$`)
	// What goes with a signature: who made it, its terms, and how the answer is to be labelled.
	signatureTerms = regexp.MustCompile(`^((x-(amz|goog|oss|tos|xet)|q|response)-.*|temp_url_.*|expires?|expiry|exp|nonce|policy|key-pair-id|hash-algorithm|keyname|urlprefix|` +
		`(aws|oss)?accesskeyid|googleaccessid|security-token|x-id|s(v|s|rt|p|e|t|pr|ip|r|i|dd|es|cid|[au]oid|k(oid|tid|t|e|s|v))|rsc[cdelt])$`)
)

// nameURL sets the name of a source that is a URL.
func (s *Source) nameURL() error {
	parsed, err := url.Parse(s.url)
	if err != nil || parsed.Host == "" {
		return errors.New("a corpus URL is malformed or has no host")
	}
	query := parsed.RawQuery
	parsed.User, parsed.RawQuery, parsed.ForceQuery, parsed.Fragment = nil, "", false, ""
	s.Name = parsed.String()
	if markedName.MatchString(s.url) {
		return fmt.Errorf("%s was given with a query, which is not stored since it may hold a secret: give the URL with its query", s.Name)
	}
	if query == "" {
		return nil
	}
	parameters := strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	signs := func(parameter string) bool {
		return signature.MatchString(keyOf(parameter)) || (looseSignature.MatchString(keyOf(parameter)) && formatOf(parsed.Path) != "")
	}
	if slices.ContainsFunc(parameters, signs) {
		parameters = slices.DeleteFunc(parameters, func(p string) bool { return signs(p) || signatureTerms.MatchString(keyOf(p)) })
	}
	if len(parameters) > 0 {
		slices.SortStableFunc(parameters, func(a, b string) int { return strings.Compare(keyOf(a), keyOf(b)) })
		s.Name += queryMark + digest.Short(parameters...)
	}
	return nil
}

func keyOf(parameter string) string {
	key, _, _ := strings.Cut(parameter, "=")
	return strings.ToLower(key)
}

// Argument returns how a name from a manifest is written in a command. If it lacks its query, Expand will ask for that.
func Argument(name string) string {
	return formerName.ReplaceAllString(name, "${1}"+queryMark+"${2}")
}
