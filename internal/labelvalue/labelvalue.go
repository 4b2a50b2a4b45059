// Package labelvalue checks label values, and makes valid replacements for those that Kubernetes would reject. The
// replacements are stored in users' selectors, so the algorithms must never change.
package labelvalue

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Valid reports whether the API server accepts the value. It agrees with
// validation.IsValidLabelValue, whose regular expression is too slow to run on every label of a fleet.
func Valid(value string) bool {
	for i := range len(value) {
		c := value[i]
		inside := i > 0 && i < len(value)-1
		if !isAlphanumeric(c) && (!inside || c != '-' && c != '_' && c != '.') {
			return false
		}
	}
	return len(value) <= validation.LabelValueMaxLength
}

func isAlphanumeric(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}

// Syntax says in words which characters a value may have.
const Syntax = "it must start and end with a letter or digit, and hold only those, '-', '_' and '.'"

// Problem says why a value is not valid, or returns "".
func Problem(value string) string {
	switch {
	case Valid(value):
		return ""
	case len(value) > validation.LabelValueMaxLength:
		return fmt.Sprintf("it has %d bytes, and the limit is %d", len(value), validation.LabelValueMaxLength)
	default:
		return Syntax
	}
}

// Hash returns a valid value as it is, and replaces any other exactly as Cluster API does.
func Hash(value string) string {
	if Valid(value) {
		return value
	}
	return "hash_" + base64.RawURLEncoding.EncodeToString(sum(value)) + "_z"
}

var forbidden = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// Readable returns a valid value as it is, and replaces any other by a cleaned prefix and a short hash.
func Readable(value string) string {
	if Valid(value) {
		return value
	}
	suffix := fmt.Sprintf("-%x", sum(value))
	prefix := strings.TrimLeft(forbidden.ReplaceAllString(value, "-"), "-_.")
	prefix = strings.TrimRight(prefix[:min(len(prefix), validation.LabelValueMaxLength-len(suffix))], "-_.")
	if prefix == "" {
		prefix = "hash"
	}
	return prefix + suffix
}

// LooksReplaced reports whether a value has the shape of a replacement made by [Hash] or [Readable].
func LooksReplaced(value string) bool {
	const readableSuffix = len("-00000000")
	if at := len(value) - readableSuffix; at > 0 && value[at] == '-' && strings.Trim(value[at+1:], "0123456789abcdef") == "" {
		return true
	}
	return strings.HasPrefix(value, "hash_") && strings.HasSuffix(value, "_z")
}

func sum(value string) []byte {
	hash := fnv.New32a()
	hash.Write([]byte(value))
	return hash.Sum(nil)
}
