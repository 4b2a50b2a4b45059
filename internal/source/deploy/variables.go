package deploy

import "strings"

// HasVariable reports whether a text holds a Flux ${variable} that has not been substituted.
func HasVariable(text string) bool { return strings.Contains(text, "${") }
