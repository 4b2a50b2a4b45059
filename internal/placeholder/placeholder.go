// Package placeholder recognises the values that another tool fills in before a cluster sees them.
//
// Use [IsIn] or [IsAt] for any value, [IsInName] for a name, and [IsVariableIn] where the answer decides what a function writes.
package placeholder

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

var (
	// markup matches five forms of placeholder: ${NAME} of Flux and envsubst, {{ name }} of Jinja and Go templates, a value
	// that SOPS has encrypted, <path:...> of argocd-vault-plugin, and a word such as HOST_PLACEHOLDER that a script
	// replaces.
	markup = regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}|\{\{.+\}\}|` + regexp.QuoteMeta(manifest.CiphertextMark) +
		`|<path:[^>#]+#[^>]+>|[A-Z_]*PLACEHOLDER[A-Z_]*`)
	// standIn matches what authors write in a field until a kpt setter fills it, such as PROJECT_ID.
	standIn = regexp.MustCompile(`^$|[A-Z]{2}|<.+>`)
	// vaultKey matches <key>, the short placeholder of argocd-vault-plugin. An annotation on the object gives the secret's
	// path.
	vaultKey = regexp.MustCompile(`<[^<>]+>`)
)

// IsIn reports whether a text holds a placeholder that can be told by its form alone.
func IsIn(text string) bool { return strings.ContainsAny(text, "{[<P") && markup.MatchString(text) }

// IsInName reports whether a name, a key or a label holds a placeholder. It finds all that [IsIn] finds. No real
// name has $, {, < or [, so any one of those characters is enough too.
func IsInName(name string) bool { return strings.ContainsAny(name, "${<[") || IsIn(name) }

var variable = regexp.MustCompile(`\$\{[^}]*\}|\$\([^)]*\)|\{\{.*\}\}`)

// IsVariableIn reports whether a text holds ${NAME}, $(NAME) or {{ name }}. Never add a form to this list: functions use the
// answer to choose names and labels, and those are already stored in users' clusters.
func IsVariableIn(text string) bool { return variable.MatchString(text) }

// MayBeEqual reports whether two different texts could be equal once their placeholders are filled in. It returns false if
// both have the same placeholders, as two versions of a shell script may, since the difference then lies in the fixed text.
func MayBeEqual(a, b string) bool {
	if manifest.HoldsCiphertext(a + b) { // SOPS gives another text each time that it encrypts a value.
		return true
	}
	if slices.Equal(markup.FindAllString(a, -1), markup.FindAllString(b, -1)) {
		return false
	}
	if !IsIn(a) {
		a, b = b, a
	}
	own, other := markup.Split(a, -1), markup.Split(b, -1)
	if len(other) <= 1 {
		// The fixed start and end must not overlap in b: web-${ENV}-db can never become web-db.
		rest, hasStart := strings.CutPrefix(b, own[0])
		return hasStart && strings.HasSuffix(rest, own[len(own)-1])
	}
	ownEnd, otherEnd := own[len(own)-1], other[len(other)-1]
	return (strings.HasPrefix(own[0], other[0]) || strings.HasPrefix(other[0], own[0])) &&
		(strings.HasSuffix(ownEnd, otherEnd) || strings.HasSuffix(otherEnd, ownEnd))
}

// Fill replaces each placeholder that [IsIn] finds with a short word. Equal placeholders get the same word.
func Fill(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string { return fmt.Sprintf("x%04x", uint16(crc32.ChecksumIEEE([]byte(found)))) })
}

// IsAt reports whether a field holds a placeholder. Some can be recognised only by a kpt-set comment, or by an annotation of argocd-vault-plugin.
func IsAt(field manifest.Field) bool {
	object, value := field.Object(), field.Node().Text()
	if IsIn(value) || object.Annotation("avp.kubernetes.io/path") != "" && vaultKey.MatchString(value) {
		return true
	}
	if !field.Node().IsScalar() || !standIn.MatchString(value) || !field.IsAsWritten() {
		return false
	}
	return strings.Contains(lineOf(field), "# kpt-set:")
}

// informal matches the placeholders that people make up for a script or a reader to replace: {name}, <your name>, $NAME, $(NAME) and __NAME__.
var informal = regexp.MustCompile(`\{[A-Za-z_][\w-]*\}|<[A-Za-z][\w .-]*>|\B\$[A-Z][A-Z0-9_]+\b|\$\([A-Z][A-Z0-9_]*\)|__[A-Z][A-Z0-9_]*__`)

// IsInformalIn reports whether a text holds a placeholder such as {name}. Neither Argo CD nor Flux fills such a placeholder
// in, so it is a mistake in a manifest that is applied as it is.
func IsInformalIn(text string) bool { return informal.MatchString(text) }

// IsInformalAt is like [IsInformalIn] for a field. It also finds {name} without quotes, which YAML reads as a map with one key.
func IsInformalAt(field manifest.Field) bool {
	value := field.Node()
	if value.Len() == 1 {
		for key := range value.Entries() {
			return IsInformalIn("{"+key+"}") && strings.Contains(lineOf(field), "{"+key+"}")
		}
	}
	return IsInformalIn(value.Text())
}

func lineOf(field manifest.Field) string {
	line, _ := field.Object().SourceLine(field.Position().Line)
	return line
}
