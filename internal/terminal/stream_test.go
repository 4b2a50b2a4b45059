package terminal

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// throughStream writes text to a Stream one byte at a time, so that every log command and every multi-byte character is
// split across writes. It returns the output.
func throughStream(t require.TestingT, syntax Syntax, text []byte) string {
	var out strings.Builder
	stream := NewStream(&out, syntax, Style{})
	for i := range text {
		_, err := stream.Write(text[i : i+1])
		require.NoError(t, err)
	}
	require.NoError(t, stream.Flush())
	return out.String()
}

func TestTextGivesNoCommand(t *testing.T) {
	for text, want := range map[string]string{
		"::error::x":              `:\x3aerror::x`,
		"a\n \t\u00a0::error::\n": "a\n \t\u00a0:\\x3aerror::\n",
		"a\r::error::x\r\n":       "a\\r::error::x\r\n",
		"a ###[error] ##vso[x]":   `a ###\x5berror] ##vso\x5bx]`,
		"\x1b[31m\u202e":          `\x1b[31m\u202e`,
		"## café fe80::1 [a]\n":   "## café fe80::1 [a]\n",
	} {
		assert.Equal(t, want, throughStream(t, Text, []byte(text)))
	}
	assert.Equal(t, "::error::##\\x5bx\n", throughStream(t, WorkflowCommands, []byte("::error::##[x\n")))
}

func TestOnlyColourReachesATerminal(t *testing.T) {
	red := Style{Colour: true}.Red("error")
	assert.Equal(t, red+`\x1b[2J`, Text.escapeLine(red+"\x1b[2J", true))
}

func TestJSONAndXMLKeepTheirValues(t *testing.T) {
	parts := rapid.SliceOf(rapid.SampledFrom([]string{"#", "##", "[", "::", "\n", "\r", " ", `\`, "\u202e", "\u0085", "\x7f", "é"}))
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Join(parts.Draw(t, "parts"), "")
		for syntax, codec := range map[Syntax]struct {
			encode func(any) ([]byte, error)
			decode func([]byte, any) error
		}{JSON: {json.Marshal, json.Unmarshal}, XML: {xml.Marshal, xml.Unmarshal}} {
			encoded, err := codec.encode(value)
			require.NoError(t, err)
			printed, decoded := throughStream(t, syntax, encoded), ""
			require.NoError(t, codec.decode([]byte(printed), &decoded))
			require.Equal(t, value, decoded)
			require.NotContains(t, printed, "##[")
			require.False(t, strings.ContainsAny(printed, "\u202e\u0085\x7f"))
		}
	})
}
