package manifest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/kascade/kascade/internal/fixture/shorthand"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"

func parseOne(path, text string) *File {
	return Parse([]Input{{Path: path, Data: []byte(text)}}, nil)[0]
}

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, err := ParseFile("test.yaml", []byte(text))
	require.NoError(t, err)
	return file
}

// TestReading checks each file of testdata/reading.txtar against the outcome that follows it.
func TestReading(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "reading.txtar"))
	require.NoError(t, err)
	for files := archive.Files; len(files) > 0; files = files[2:] {
		t.Run(files[0].Name, func(t *testing.T) {
			file := parseOne(files[0].Name, string(files[0].Data))
			var outcome strings.Builder
			if file.Foreign {
				outcome.WriteString("foreign\n")
			}
			for _, object := range file.Objects {
				outcome.WriteString(object.Root().Position().String() + ": " + object.APIVersion() + " " + object.String() + "\n")
			}
			for _, fault := range file.Errors {
				outcome.WriteString(fault.Error() + "\n")
			}
			assert.Equal(t, string(files[1].Data), outcome.String())
		})
	}
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for name, c := range map[string]struct{ text, message string }{
		"size":                   {configMap + "# " + strings.Repeat("x", MaxDocumentBytes), tooLarge},
		"aliases":                {configMap + "a: " + shorthand.AliasTower(10), tooMany},
		"depth":                  {configMap + "a: " + nested(MaxDepth), tooDeep},
		"depth past the library": {configMap + "a: " + nested(20_000), tooDeep},
		"depth through an alias": {configMap + "a: &a " + nested(MaxDepth-1) + "\nb: [*a]", tooDeep},
		"depth in JSON":          {`{"kind": "A", "a": ` + nested(MaxDepth) + "}", tooDeep},
	} {
		t.Run(name, func(t *testing.T) {
			file := parseOne("big.yaml", c.text)
			require.Len(t, file.Errors, 1)
			assert.Equal(t, "big.yaml", file.Errors[0].File)
			assert.Equal(t, c.message, file.Errors[0].Text())
			assert.False(t, file.Foreign)
		})
	}
	assert.Empty(t, parseOne("ok.yaml", configMap+"a: "+nested(MaxDepth-1)).Errors)
}

func TestEncodingsSurviveAnEdit(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			require.NoError(t, err)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"UTF-8 with a mark":    func(text string) string { return byteOrderMark + text },
		"PowerShell's UTF-16":  utf16(unicode.LittleEndian, unicode.UseBOM),
		"big-endian, unmarked": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		t.Run(name, func(t *testing.T) {
			file := mustParse(t, save(configMap))
			file.Objects[0].Get("metadata", "namespace").SetString("café")
			edit, err := file.Edit(file.Objects)
			require.NoError(t, err)
			assert.Equal(t, save(configMap+"  namespace: café\n"), string(edit.Bytes()))
		})
	}
	assert.EqualError(t, parseOne("latin1.yaml", configMap+"# caf\xE9\n").Err(),
		"latin1.yaml:5: byte 0xE9 is not UTF-8 text; save the file as UTF-8")
}

func TestScalarsHaveKubectlsTypes(t *testing.T) {
	for text, want := range map[string]Kind{
		"yes": Bool, "n": Bool, "'yes'": String, "!!str on": String, "0420": Number, "1e3": Number, "1_000": Number,
		"1.2.3": String, "2030-01-02": String, "12:30": String, "~": Null, "": Null,
	} {
		assert.Equal(t, want, mustParse(t, configMap+"a: "+text).Objects[0].Node().Get("a").Kind(), text)
	}
}

func TestPositions(t *testing.T) {
	object := mustParse(t, "# one\n---\n"+configMap+"  labels: {é: x, b: z}\n").Objects[0]
	labels := object.Get("metadata", "labels")
	assert.Equal(t, Position{File: "test.yaml", Line: 7, Column: 21}, labels.Get("b").Position())
	assert.Equal(t, Position{File: "test.yaml", Line: 7, Column: 18}, labels.Get("b").KeyPosition())
	assert.Equal(t, Position{File: "test.yaml", Line: 7, Column: 3}, labels.Get("absent").Position())
	assert.Equal(t, `metadata.labels["a.b/c"]`, labels.Get("a.b/c").Path().String())
}
