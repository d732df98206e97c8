package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// scoreColumns is the row of parsed_answers that a score can see.
const scoreColumns = "reply, answer, generated, finish_reason, method, entity, text, type, type_word, culture, country, lang, " +
	"names_country, cut_off, named_none, token_logprobs, spans, strict_spans, n_tokens, extra, context_extra"

// Task files get shared, and ClickHouse has functions that read files, dictionaries and the server's
// state. So a score may call only these, whose results depend on nothing but their arguments.
var pureFunction = regexp.MustCompile(`^(?i:` + strings.Join([]string{
	`caravan_\w+`,
	`and|or|not|xor|if|multiIf|caseWithExpression|transform|ifNull|nullIf|coalesce|isNull|isNotNull|assumeNotNull|lambda|tuple|tupleElement`,
	`equals|notEquals|less|lessOrEquals|greater|greaterOrEquals|in|notIn|least|greatest|clamp`,
	`plus|minus|multiply|divide|intDiv|modulo|negate|abs|sign|exp|exp2|log|ln|log2|log10|sqrt|pow|power|tanh|round|floor|ceil|isNaN|isFinite|ifNotFinite`,
	`CAST|toString|toBool|toValidUTF8|to(U?Int|Float)(8|16|32|64)(OrNull|OrZero)?`,
	`(length|lower|upper|reverse|substring|left|right|startsWith|endsWith|translate|editDistance|levenshteinDistance|stringJaccardIndex)(UTF8)?`,
	`empty|notEmpty|char_length|substr|substringIndex|concat|trim|[lr]trim|trim(Both|Left|Right)|normalizeUTF8NFK?[CD]|tokens|alphaTokens|ngrams`,
	`(position|countSubstrings|countMatches|hasToken|hasSubsequence|multiSearchAny|ngramDistance|ngramSearch)(CaseInsensitive)?(UTF8)?`,
	`match|(not)?i?like|extract|extractAll|extractGroups|regexpQuoteMeta|replace|replace(Regexp)?(One|All)|damerauLevenshteinDistance|jaro(Winkler)?Similarity`,
	`splitBy(Char|String|Regexp|Whitespace|NonAlpha)|isValidJSON|JSON(Has|Length|Extract(String|Int|UInt|Float|Bool|Raw|ArrayRaw|Keys)?)`,
	`array|has|hasAll|hasAny|hasSubstr|indexOf|countEqual|map|mapContains|mapKeys|mapValues`,
	`array(Element|Map|Filter|Exists|All|Count|Sum|Avg|Min|Max|Product|First|Last|FirstIndex|Distinct|Uniq|Sort|Reverse|Slice|Concat|Intersect|JaccardIndex|Flatten|Zip|StringConcat)`,
}, "|") + `)$`)

// safeExpression returns a score's expression as ClickHouse writes it, if it is one expression that can read nothing but its row.
// ClickHouse's own parser decides what the text means.
func (s *Store) safeExpression(ctx context.Context, expression string) (string, error) {
	query, err := selectValue[string](WithParameters(ctx, map[string]string{"query": "SELECT " + expression}), s, "SELECT formatQuerySingleLine({query:String})")
	if exception, ok := errors.AsType[*ch.Exception](err); ok {
		cause, _, _ := strings.Cut(exception.Message, "Expected one of")
		return "", fmt.Errorf("it is not one SQL expression: %.300s", cause)
	} else if err != nil {
		return "", err
	}
	tree, err := selectAll[struct {
		Line string `ch:"explain"`
	}](ctx, s, "EXPLAIN AST "+query)
	if err != nil {
		return "", fmt.Errorf("it is not one SQL expression: %w", err)
	}
	var lines []string
	for _, row := range tree {
		lines = append(lines, row.Line)
	}
	return "(" + strings.TrimPrefix(query, "SELECT ") + ")", checkTree(query, lines)
}

const (
	oneExpression = "SelectWithUnionQuery (children 1)| ExpressionList (children 1)|  SelectQuery (children 1)|   ExpressionList (children 1)"
	onlyItsRow    = "a score is one expression, and can read nothing but its row"
)

var (
	treeNode = regexp.MustCompile(`^( +)(?:(Function) (\w+) \(children 1\)|(ExpressionList)(?: \(children \d+\))?|(Identifier) [\w.]+|(Literal) (?:'(?:[^'\\]|\\.)*'|, |[^' ])*)$`)
	isIn     = regexp.MustCompile(`^(?i:in|notIn)$`)
)

// checkTree goes through the lines of EXPLAIN AST, which are indented by their depth.
func checkTree(query string, lines []string) error {
	if len(lines) < 5 || strings.Join(lines[:4], "|") != oneExpression || strings.HasPrefix(query, "SELECT DISTINCT ") {
		return errors.New(onlyItsRow)
	}
	operands := map[int]int{} // By depth, how many operands of an IN are still to come.
	for _, line := range lines[4:] {
		node := treeNode.FindStringSubmatch(line)
		if node == nil {
			return fmt.Errorf("%s, so it cannot have %.60q", onlyItsRow, strings.TrimSpace(line))
		}
		depth, function := len(node[1]), node[3]
		if function != "" && (!pureFunction.MatchString(function) || source().readsTables(function)) {
			return fmt.Errorf("it cannot call %s: %s, with plain functions of text, numbers and arrays", function, onlyItsRow)
		}
		if operands[depth]--; operands[depth] == 0 && node[5] != "" {
			return fmt.Errorf("%s, so IN takes a list and not a name; has(array, x) searches a column", onlyItsRow)
		}
		if isIn.MatchString(function) {
			operands[depth+2] = 2
		}
	}
	return nil
}
