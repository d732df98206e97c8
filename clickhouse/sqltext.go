package clickhouse

import (
	"iter"
	"strings"
)

// tokens cuts SQL into words, quoted texts, comments and single other characters. Joined, they are the SQL again.
func tokens(sql string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for sql != "" {
			end := tokenEnd(sql)
			if !yield(sql[:end]) {
				return
			}
			sql = sql[end:]
		}
	}
}

func tokenEnd(sql string) (end int) {
	switch {
	case isComment(sql):
		line, _, _ := strings.Cut(sql, "\n")
		return len(line)
	case sql[0] == '\'':
		for end = 1; end < len(sql) && sql[end] != '\''; end++ {
			if sql[end] == '\\' {
				end++
			}
		}
		return min(end+1, len(sql))
	}
	for end < len(sql) && isWordByte(sql[end]) {
		end++
	}
	return max(end, 1)
}

func isComment(token string) bool { return strings.HasPrefix(token, "--") }

func isWordByte(b byte) bool {
	return b == '_' || ('a' <= b && b <= 'z') || ('A' <= b && b <= 'Z') || ('0' <= b && b <= '9')
}

func isSpace(token string) bool {
	return token == " " || token == "\n" || token == "\t" || token == "\r"
}

// logicOf returns SQL without its comments and its layout, neither of which can change what it gives.
func logicOf(sql string) string {
	var logic strings.Builder
	for token := range tokens(sql) {
		if !isComment(token) && !isSpace(token) {
			logic.WriteString(token)
			logic.WriteByte(' ')
		}
	}
	return logic.String()
}

const functionPrefix = "caravan_"

// namesIn returns the functions of ours that SQL calls, and the words that may name the tables and views that it reads.
func namesIn(sql string) (names []string) {
	before, earlier := "", ""
	for token := range tokens(sql) {
		if isSpace(token) || isComment(token) {
			continue
		}
		isRead := before == "FROM" || before == "IN" || (before == "JOIN" && earlier != "ARRAY")
		if strings.HasPrefix(token, functionPrefix) || (isRead && isWordByte(token[0])) {
			names = append(names, token)
		}
		before, earlier = token, before
	}
	return names
}

// replaceWords returns SQL with each word replaced, other than in quoted texts and comments.
func replaceWords(sql string, replace func(word string) string) string {
	var replaced strings.Builder
	for token := range tokens(sql) {
		if isWordByte(token[0]) {
			token = replace(token)
		}
		replaced.WriteString(token)
	}
	return replaced.String()
}

// opening returns the comment that a file opens with, and the rest of it.
func opening(sql string) (comment, rest string) {
	var lines []string
	for isComment(sql) {
		var line string
		line, sql, _ = strings.Cut(sql, "\n")
		lines = append(lines, strings.TrimPrefix(strings.TrimPrefix(line, "--"), " "))
	}
	return strings.Join(lines, "\n"), sql
}

// statements splits a file at each semicolon that an empty line follows.
func statements(sql string) []string {
	return strings.Split(strings.TrimSuffix(sql, ";\n"), ";\n\n")
}
