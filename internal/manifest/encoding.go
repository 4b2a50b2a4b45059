package manifest

import (
	"bytes"
	"strings"
	"unicode/utf8"

	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kascade/kascade/internal/diag"
)

const byteOrderMark = "\uFEFF"

// encoding is how a file's text was stored, so that it can be stored the same way again.
type encoding struct {
	utf16 xencoding.Encoding // This is nil for UTF-8.
	bom   bool
}

// Decode returns the text of a file that is in UTF-8 or UTF-16, with no byte order mark.
func Decode(path string, data []byte) (string, *Error) {
	text, _, err := decode(path, data)
	return text, err
}

// decode returns a file's text as UTF-8 with no byte order mark.
func decode(path string, data []byte) (string, encoding, *Error) {
	enc := encoding{utf16: detectUTF16(data)}
	if enc.utf16 != nil {
		decoded, err := enc.utf16.NewDecoder().Bytes(data)
		// The decoder replaces what it cannot read; only a round trip shows that nothing was lost.
		if err != nil || !bytes.Equal(enc.encode(string(decoded)), data) {
			return "", enc, diag.ErrorAt(Position{File: path}, "the file is not valid UTF-16; save it as UTF-8")
		}
		data = decoded
	}
	text := string(data)
	if at := firstUnreadableByte(text); at >= 0 {
		return "", enc, diag.ErrorAt(Position{File: path, Line: countLines(text[:at]) + 1}, "byte 0x%02X is not UTF-8 text; save the file as UTF-8", text[at])
	}
	text, enc.bom = strings.CutPrefix(text, byteOrderMark)
	return text, enc, nil
}

// detectUTF16 returns the data's UTF-16 encoding, or nil. If there is no byte order mark, it follows the YAML
// specification and looks for the zero byte that an ASCII first character has in UTF-16.
func detectUTF16(data []byte) xencoding.Encoding {
	switch {
	case len(data) < 2 || bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")): // This is the mark of UTF-32.
		return nil
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func firstUnreadableByte(text string) int {
	if !utf8.ValidString(text) {
		for at, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
				return at
			}
		}
	}
	return strings.IndexByte(text, 0)
}

func (e encoding) encode(text string) []byte {
	if e.bom {
		text = byteOrderMark + text
	}
	if e.utf16 == nil {
		return []byte(text)
	}
	// The encoder fails only if its buffer is too short, and Bytes grows the buffer as needed.
	data, _ := e.utf16.NewEncoder().Bytes([]byte(text))
	return data
}

// IsUTF16 reports whether the file is stored as UTF-16.
func (e Edit) IsUTF16() bool { return e.encoding.utf16 != nil }

// ToUTF8 returns a file's bytes for a library that reads only UTF-8 with no byte order mark.
// Bytes that are not text are returned as they are.
func ToUTF8(data []byte) []byte {
	text, _, err := decode("", data)
	if err != nil {
		return data
	}
	return []byte(text)
}
