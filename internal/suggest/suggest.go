// Package suggest finds the word that a user most likely meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// IsTypoOf reports whether a word differs from a known one only by its letter case and at most two edits.
// The known word must be in lower case.
func IsTypoOf(word, known string) bool {
	const slips = 2
	return word != known && len(word) <= len(known)+slips && levenshtein.ComputeDistance(strings.ToLower(word), known) <= slips
}

// Remedy returns the end of a message about an unknown word. If a known word is close, the result is like
// `did you mean "spec"?`. Otherwise it lists all the known words.
func Remedy(word string, known []string) string {
	const longestWord, mostEdits = 100, 4
	word = strings.ToLower(word[:min(len(word), longestWord)])
	nearest, least := "", min(len(word)/2, mostEdits)+1
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < least {
			nearest, least = candidate, distance
		}
	}
	if nearest == "" {
		return "use one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}
