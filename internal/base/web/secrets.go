package web

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// telling is how many of a secret's bytes in a row give it away, for servers that cut it short or wrap it.
const telling = 10

// secretsOf returns a request's key, its password, and the values in its query that are long enough to be a signature.
func secretsOf(request *http.Request) []string {
	_, key, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	password, _ := request.URL.User.Password()
	secrets := []string{key, password}
	if password == "" {
		secrets = append(secrets, request.URL.User.Username())
	}
	for pair := range strings.SplitSeq(request.URL.RawQuery, "&") {
		if value := pair[strings.Index(pair, "=")+1:]; len(value) >= 2*telling {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

var escape = regexp.MustCompile(`\\+u00([[:xdigit:]]{2})|\\+x([[:xdigit:]]{2})|%([[:xdigit:]]{2})|\\+([[:punct:]])`)

// unescape undoes the escapes of JSON, URLs and HTML, also where one was applied over another.
func unescape(text string) string {
	for range 4 {
		text = escape.ReplaceAllStringFunc(html.UnescapeString(text), func(match string) string {
			if b, err := strconv.ParseUint(match[len(match)-2:], 16, 8); err == nil {
				return string([]byte{byte(b)})
			}
			return match[len(match)-1:]
		})
	}
	return text
}

// forms returns the ways in which a secret can be written, once escapes are undone.
func forms(secret string) []string {
	plain := unescape(secret)
	all := []string{secret, plain, strings.ReplaceAll(plain, "+", " "), hex.EncodeToString([]byte(secret))}
	for skip := range min(3, len(secret)) { // In Base64, what comes before it shifts its digits.
		whole := []byte(secret[skip:])
		if len(whole) >= 6 {
			whole = whole[:len(whole)/3*3]
			all = append(all, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
		}
	}
	return all
}

// redact puts [key] in place of the secrets. Text that has none is returned as it was.
func redact(original string, secrets []string) string {
	text := unescape(original)
	lower, hidden, found := lowerASCII(text), make([]bool, len(text)), false
	for _, secret := range secrets {
		for _, form := range forms(secret) {
			form, size := lowerASCII(form), min(len(form), telling)
			pieces := map[string]bool{}
			for i := 0; size > 0 && i+size <= len(form); i++ {
				pieces[form[i:i+size]] = true
			}
			for i := 0; size > 0 && i+size <= len(lower); i++ {
				if pieces[lower[i:i+size]] {
					found = true
					for j := range size {
						hidden[i+j] = true
					}
				}
			}
		}
	}
	if !found {
		return original
	}
	var shown strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			shown.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			shown.WriteString("[key]")
		}
	}
	return shown.String()
}

// lowerASCII, unlike strings.ToLower, keeps every byte in its place.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if b >= 'A' && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
