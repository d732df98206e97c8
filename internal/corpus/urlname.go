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
// once its signature is out picks the file, and the name ends in a digest of that. Earlier versions had a digest of
// the whole query in the query's place.
const queryMark = "#query-"

var (
	markedName = regexp.MustCompile(queryMark + `[0-9a-f]{16}$`)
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
	s.formerQuery = digest.Short(query)
	parameters := strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	signs := func(parameter string) bool {
		return signature.MatchString(keyOf(parameter)) || (looseSignature.MatchString(keyOf(parameter)) && formatOf(parsed.Path) != "")
	}
	if s.signed = slices.ContainsFunc(parameters, signs); s.signed {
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

// Renames returns, for each name of the earlier form in a manifest, the listed source that it stands for, if any.
// It is an error if one may stand for a source or may be another file: a wrong guess would double or lose its counts.
func Renames(manifest []string, listed []Source) (map[string]string, error) {
	byAddress := map[string][]Source{}
	for _, s := range listed {
		if s.formerQuery != "" {
			address, _, _ := strings.Cut(s.Name, queryMark)
			byAddress[address] = append(byAddress[address], s)
		}
	}
	renames := map[string]string{}
	var unknown []string
	for _, name := range manifest {
		parts := formerName.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		sources := byAddress[parts[1]]
		// The retry command used to give the name as a URL, which added the digest of a digest.
		i := slices.IndexFunc(sources, func(s Source) bool { return parts[2] == s.formerQuery || parts[2] == digest.Short(s.formerQuery) })
		if i < 0 { // Where the path alone picks the file, any query was an earlier signature.
			i = slices.IndexFunc(sources, func(s Source) bool { return s.signed && s.Name == parts[1] })
		}
		if i >= 0 {
			renames[name] = sources[i].Name
		} else if slices.ContainsFunc(sources, func(s Source) bool { return s.signed }) {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("an earlier version counted %s, which may be one of these URLs under an older signature. Take those out with "+
			"`caravan corpus drop CORPUS --source NAME`, and then count every file at that address", strings.Join(unknown, ", "))
	}
	return renames, nil
}
