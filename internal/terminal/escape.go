package terminal

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Syntax is the language of some output. It decides how a character that must not be printed is spelled.
type Syntax int

// The languages that kascade prints.
const (
	// Text is plain text, Markdown or a diff. It uses Go's escapes, such as \x1b and \u202e.
	Text Syntax = iota
	// JSON has escapes that decode to the same value.
	JSON
	// XML has character references.
	XML
	// WorkflowCommands is like Text, but leaves a leading "::" alone. It is for output in which every line is kascade's
	// own command to GitHub Actions.
	WorkflowCommands
)

var (
	// GitHub Actions runs a line that starts with "::". It skips white space first, and may skip invisible characters.
	leadingCommand = regexp.MustCompile(`(?m)^[\t\v\f\r\x{85}\pZ\p{Cf}]*::`)
	// GitHub Actions and Azure Pipelines run "##[" anywhere in a line. Azure also runs "##vso[", and TeamCity "##teamcity[".
	inlineCommand = regexp.MustCompile(`##(?i:vso|teamcity)?\[`)
	// ownColour matches what [Style] writes.
	ownColour = regexp.MustCompile(`\x1b\[(?:[012]|3[12356])m`)
)

// HasCommand reports whether a CI system would take any line of the text for a command.
func HasCommand(text string) bool { return StartsCommand(text) || inlineCommand.MatchString(text) }

// StartsCommand reports whether any line of the text starts with "::", which makes it a command to GitHub Actions.
func StartsCommand(text string) bool {
	if !strings.Contains(text, "::") {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.Contains(line, "::") && leadingCommand.MatchString(line) {
			return true
		}
	}
	return false
}

// Escape keeps a user's value on one line and free of colour codes. A [Stream] cannot do that, since it cannot tell the
// user's line breaks and colours from kascade's own.
//
// Escape writes Go's escapes, such as \n and \x1b, for every control character except the tab. It also escapes
// Unicode's marks that reorder text, and bytes that are not UTF-8.
func Escape(text string) string { return Text.escapeCharacters(text) }

// EscapeLines is like Escape, and keeps line feeds.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n")
}

// escapeLine makes a line, given without its ending, safe for a terminal and a CI log.
func (s Syntax) escapeLine(line string, colour bool) string {
	var out strings.Builder
	if colour {
		copied := 0
		for _, code := range ownColour.FindAllStringIndex(line, -1) {
			out.WriteString(s.escapeCharacters(line[copied:code[0]]) + line[code[0]:code[1]])
			copied = code[1]
		}
		line = line[copied:]
	}
	line = out.String() + s.escapeCharacters(line)
	if !HasCommand(line) {
		return line
	}
	spellLast := func(match string) string { return match[:len(match)-1] + s.spell(match[len(match)-1:]) }
	if s != WorkflowCommands {
		line = leadingCommand.ReplaceAllStringFunc(line, spellLast)
	}
	return inlineCommand.ReplaceAllStringFunc(line, spellLast)
}

func (s Syntax) escapeCharacters(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isUnsafe(r) {
			out.WriteString(s.spell(text[:size]))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// spell returns the escape for one character, or for one byte that is not UTF-8.
func (s Syntax) spell(character string) string {
	switch r, _ := utf8.DecodeRuneInString(character); {
	case s == JSON:
		return fmt.Sprintf(`\u%04x`, r)
	case s == XML:
		return fmt.Sprintf("&#%d;", r)
	case !isUnsafe(r):
		return fmt.Sprintf(`\x%02x`, r)
	default:
		return strings.Trim(strconv.Quote(character), `"`)
	}
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
