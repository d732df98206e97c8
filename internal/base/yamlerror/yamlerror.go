// Package yamlerror explains the errors of YAML files that people write by hand.
package yamlerror

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	// The parser names no line for the first one.
	reportedLine = regexp.MustCompile(`^yaml: line (\d+): `)
	tabbedIndent = regexp.MustCompile(`^[ -]*\t`)
)

// TabIndent returns an error that names the line if the parser failed on a tab in an indent, and otherwise nil.
func TabIndent(text string, parseErr error) error {
	message, reported := parseErr.Error(), 1
	if match := reportedLine.FindStringSubmatch(message); match != nil {
		reported, _ = strconv.Atoi(match[1])
	}
	// Inside a value, the parser blames a tab but gives the line where the value starts.
	// Before a key, it gives the right line but does not say which character it means.
	isInValue := strings.Contains(message, "found a tab character")
	isBeforeKey := strings.Contains(message, "found character that cannot start any token")
	for i, line := range strings.Split(text, "\n") {
		number := i + 1
		isSuspect := (isInValue && number >= reported) || (isBeforeKey && number == reported)
		if isSuspect && tabbedIndent.MatchString(line) {
			return fmt.Errorf("line %d: it is indented with a tab, and YAML takes only spaces", number)
		}
	}
	return nil
}
