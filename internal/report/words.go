package report

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// joinWords is like strings.Join, but skips the words that are empty.
func joinWords(separator string, words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), separator)
}

// firstOf returns up to limit things, and the number that it left out.
func firstOf[T any](things []T, limit int) (first []T, rest int) {
	limit = min(limit, len(things))
	return things[:limit], len(things) - limit
}

// clip cuts text that is longer than a number of bytes, between two characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:characterStart(text, size)] + "…"
}

// characterStart returns the offset of the character that holds the byte at an offset.
func characterStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}
