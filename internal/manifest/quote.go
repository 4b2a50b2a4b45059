package manifest

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// numberLike matches whatever some YAML reader takes for a number or a date: the YAML 1.1 and 1.2
// forms, base 60 included. It errs on the side of quoting.
var numberLike = regexp.MustCompile(`^(?:[-+]?[0-9_]*\.?[0-9_]*(?:[eE][-+]?[0-9_]+)?` +
	`|[-+]?_*0_*[xXoObB][-+0-9a-fA-F_]*|[-+]?\.(?i:inf|nan)|[-+]?[0-9][0-9_]*(?::[0-9]+)+(?:\.[0-9_]*)?` +
	`|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt ].*)?)$`)

// canBePlain reports whether text stays the same string when it is written with no quotes.
func canBePlain(text string, inFlow bool) bool {
	if text == "" || strings.ContainsFunc(text, needsEscape) {
		return false
	}
	if _, isBool := yaml11Bool(text); isBool || strings.EqualFold(text, "null") || text == "~" || text == "=" || text == "<<" {
		return false
	}
	first, last := text[0], text[len(text)-1]
	if strings.IndexByte("+-.0123456789", first) >= 0 && numberLike.MatchString(text) {
		return false
	}
	if first == '-' && (len(text) == 1 || text[1] == ' ') || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") {
		return false
	}
	return strings.IndexByte(" ?:,[]{}#&*!|>'\"%@`", first) < 0 && last != ' ' && last != ':' &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") && (!inFlow || !strings.ContainsAny(text, ",[]{}?:"))
}

func needsEscape(r rune) bool { return r < ' ' || r >= 0x7F && !unicode.IsPrint(r) }

// quote returns text in quotes. It uses single quotes if they are wanted, or if the text has a " or a \ that they save
// from escaping. A text with a character that must be escaped, such as a line break, always gets double quotes.
func quote(text string, wanted style) string {
	if (wanted == singleQuoted || strings.ContainsAny(text, `"\`)) && !strings.ContainsFunc(text, needsEscape) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return string(appendQuoted(nil, text))
}

// appendQuoted appends a double-quoted string that is valid in both YAML and JSON. Digests depend on which characters
// it escapes. It therefore uses fixed ranges, and not the Unicode tables, which change between Go releases.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case isControl(r) || isUnicodeBreak(r) || r == 0xFEFF:
			out = fmt.Appendf(out, `\u%04x`, r)
		case r < 0x80:
			out = append(out, byte(r))
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}
