package manifest

import "regexp"

const maxSecretKeyLength = 253

// secretKeySyntax leaves the length unchecked, since compiling a count such as {1,253} would slow every start.
var secretKeySyntax = regexp.MustCompile(`^[-._a-zA-Z0-9]+$`)

// HiddenKeys returns the keys of a Secret's data that may themselves be secret text. The arguments are versions of the
// same map, such as those before and after a change. It returns nil unless s is [SecretData].
//
// A part of a secret value can be misread as a key. YAML reads {password: ab,cd} as two keys, "password" and "cd".
// If a value in an env file has several lines, kustomize makes a key of each line after the first.
// Such a key has no value, or only base64's padding, and is hidden.
// If any key is invalid, the map has been misread, and all its keys are hidden.
func (s Secrecy) HiddenKeys(versions ...*Node) map[string]bool {
	if s != SecretData {
		return nil
	}
	hidden, valued, anyInvalid := map[string]bool{}, map[string]bool{}, false
	for _, version := range versions {
		for key, value := range version.Entries() {
			hidden[key], valued[key] = true, valued[key] || !isPadding(value)
			anyInvalid = anyInvalid || len(key) > maxSecretKeyLength || !secretKeySyntax.MatchString(key)
		}
	}
	for key := range valued {
		if valued[key] && !anyInvalid {
			delete(hidden, key)
		}
	}
	return hidden
}

// isPadding reports whether a value is empty or "=", which is what is left when a line of base64 is cut at
// its first "=". PQ== is the "=" as a Secret's data encodes it.
func isPadding(value *Node) bool {
	text := value.Text()
	return value.Kind() == Null || value.Kind() == String && (text == "" || text == "=" || text == "PQ==")
}
