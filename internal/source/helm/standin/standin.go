// Package standin replaces the template functions whose results differ from run to run: random values, clocks, keys and the
// order of maps. Each replacement returns a stand-in, which looks like the real result but depends only on the call's
// arguments. A stand-in therefore changes when its own call is edited, and not when another call is added.
package standin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"text/template"

	"github.com/google/uuid"
)

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// Set holds the stand-ins of one rendering. The zero value is ready to use.
type Set struct {
	// issued has the random texts that have been returned, in lower case.
	issued map[string]bool
}

// Funcs returns the stand-ins under the names that Sprig gives the real functions.
func (s *Set) Funcs() template.FuncMap {
	funcs := template.FuncMap{
		"randAlphaNum": s.text("randAlphaNum", letters, letters+digits),
		"randAlpha":    s.text("randAlpha", letters, letters),
		"randAscii":    s.text("randAscii", letters, letters+digits),
		"randNumeric":  s.text("randNumeric", digits[1:], digits),
		"uuidv4":       func() string { return s.issue(uuid.Must(uuid.NewRandomFromReader(stream("uuidv4"))).String()) },
		"randBytes":    func(count int) string { return base64.StdEncoding.EncodeToString(bytesOf(count, "randBytes", count)) },
		"randInt":      randInt,
		"shuffle":      shuffle,
		"bcrypt":       bcrypt,
		"htpasswd":     htpasswd,
		"encryptAES":   encryptAES,
		"keys":         Keys,
		"values":       Values,
	}
	maps.Copy(funcs, clockFuncs())
	maps.Copy(funcs, certificateFuncs())
	return funcs
}

// Vary finds the longest stand-in in a name, and replaces it with other letters that depend on n. isRandom is false if the
// name holds no stand-in. Equal calls return equal stand-ins, so without Vary two objects could share a name although their
// real names would differ.
func (s *Set) Vary(name string, n int) (varied string, isRandom bool) {
	const shortest = 4 // a shorter text may be in a name by chance
	found := ""
	for _, issued := range slices.Sorted(maps.Keys(s.issued)) {
		// A template may have cut the text short.
		for length := len(issued); length >= shortest && length > len(found); length-- {
			if strings.Contains(name, issued[:length]) {
				found = issued[:length]
			}
		}
	}
	if found == "" {
		return name, false
	}
	return strings.Replace(name, found, draw(len(found), letters[:26], letters[:26], found, n), 1), true
}

func (s *Set) issue(text string) string {
	const longestName = 253
	if s.issued == nil {
		s.issued = map[string]bool{}
	}
	s.issued[strings.ToLower(text[:min(len(text), longestName)])] = true
	return text
}

// text returns the replacement for a function such as randAlphaNum. The first character of each result is drawn from first,
// and the other characters from rest. This keeps the result's YAML type fixed: randAlphaNum never gives a number, and
// randNumeric never gives a leading zero.
func (s *Set) text(name, first, rest string) func(int) string {
	return func(count int) string { return s.issue(draw(count, first, rest, name, count)) }
}

// stream returns bytes that depend only on the arguments.
func stream(arguments ...any) *rand.ChaCha8 {
	seed, _ := json.Marshal(arguments) // the arguments are plain data, which always encodes
	return rand.NewChaCha8(sha256.Sum256(seed))
}

func bytesOf(count int, arguments ...any) []byte {
	data := make([]byte, count)
	_, _ = stream(arguments...).Read(data) // it never fails
	return data
}

func draw(count int, first, rest string, arguments ...any) string {
	text, alphabet := bytesOf(max(count, 0), arguments...), first
	for i, b := range text {
		text[i], alphabet = alphabet[int(b)%len(alphabet)], rest
	}
	return string(text)
}

func randInt(low, high int) (int, error) {
	if high <= low {
		return 0, errors.New("the second number must be greater than the first")
	}
	return low + rand.New(stream("randInt", low, high)).IntN(high-low), nil //nolint:gosec // it must be predictable
}

func shuffle(text string) string {
	runes := []rune(text)
	rand.New(stream("shuffle", text)).Shuffle(len(runes), func(i, j int) { runes[i], runes[j] = runes[j], runes[i] }) //nolint:gosec // it must be predictable
	return string(runes)
}

// bcrypt returns a text that looks like a bcrypt hash. No password would verify against it.
func bcrypt(password string) string {
	const saltAndHash = 53
	return "$2a$10$" + draw(saltAndHash, letters, letters+digits, "bcrypt", password)
}

func htpasswd(user, password string) string {
	if strings.Contains(user, ":") {
		return "invalid username: " + user
	}
	return user + ":" + bcrypt(password)
}

// encryptAES gives real ciphertext, since a template may decrypt it again.
func encryptAES(password, plain string) (string, error) {
	if plain == "" {
		return "", nil
	}
	var key [32]byte
	copy(key[:], password)
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return "", fmt.Errorf("making the cipher: %w", err)
	}
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	data := append([]byte(plain), slices.Repeat([]byte{byte(padding)}, padding)...) //nolint:gosec // it is at most 16
	vector := bytesOf(aes.BlockSize, "encryptAES", password, plain)
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(data, data)
	return base64.StdEncoding.EncodeToString(append(vector, data...)), nil
}

// Keys is like Sprig's keys, but sorts the keys of each map.
func Keys(dicts ...map[string]any) []string {
	all := []string{}
	for _, dict := range dicts {
		all = append(all, slices.Sorted(maps.Keys(dict))...)
	}
	return all
}

// Values is like Sprig's values, but returns them in the order of [Keys].
func Values(dict map[string]any) []any {
	all := []any{}
	for _, key := range Keys(dict) {
		all = append(all, dict[key])
	}
	return all
}
