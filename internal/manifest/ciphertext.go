package manifest

import "strings"

// CiphertextMark starts each value that SOPS has encrypted.
const CiphertextMark = ciphertextStart + "AES256_GCM,"

const ciphertextStart = "ENC["

// IsCiphertext reports whether a text starts with "ENC[", as a value that SOPS has encrypted does.
func IsCiphertext(text string) bool { return strings.HasPrefix(text, ciphertextStart) }

// HoldsCiphertext reports whether a value that SOPS has encrypted is anywhere in a text, which may be a whole file.
func HoldsCiphertext(text string) bool { return strings.Contains(text, CiphertextMark) }
