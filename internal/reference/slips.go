package reference

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/kascade/kascade/internal/manifest"
)

// isSlipOf reports whether a name looks like a typing error for another. A difference in a digit or in a
// short word, as between db-1 and db-2 or db-ro and db-rw, is taken to be deliberate.
func isSlipOf(name, known string) bool {
	const shortestWord, longWord = 4, 8
	if name == known || max(len(name)-len(known), len(known)-len(name)) > 2 {
		return false
	}
	words, others := wordsOf(name), wordsOf(known)
	if strings.EqualFold(strings.Join(words, ""), strings.Join(others, "")) {
		return true
	}
	for len(words) > 0 && len(others) > 0 && words[0] == others[0] {
		words, others = words[1:], others[1:]
	}
	if len(words) == 0 || len(others) == 0 || !slices.Equal(words[1:], others[1:]) || hasDigit(words[0]+others[0]) {
		return false
	}
	word, other := words[0], others[0]
	distance, length := levenshtein.ComputeDistance(word, other), max(len(word), len(other))
	isSwap := distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(other))))
	return length >= shortestWord && (distance == 1 || isSwap) || length >= longWord && distance == 2
}

// likenessesOf returns index keys for a name. A name and a mistyped form of it share at least one key, so there is no need
// to compare every name with every other. The keys assume that a mistyped word keeps its first or its last letter.
func likenessesOf(name string) []string {
	words := wordsOf(manifest.WithoutGeneratorHash(name))
	likenesses := []string{strings.ToLower(strings.Join(words, ""))}
	for i, word := range words {
		if !hasDigit(word) {
			start, end := strings.Join(words[:i], "-")+"/", "/"+strings.Join(words[i+1:], "-")
			likenesses = append(likenesses, start+word[:1]+"*"+end, start+"*"+word[len(word)-1:]+end)
		}
	}
	return likenesses
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' || r == '_' })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
