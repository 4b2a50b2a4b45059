package flux

import (
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestExpandAgreesWithEnvsubst(t *testing.T) {
	values := map[string]variable{"A": {Value: "a.b$${c}"}, "B": {}}
	pieces := []string{"$", "$$", "{", "}", "${", "${A}", "${B:=", "${C:-", "${A//./", "${A:1}", "${#A}", "${A^^}", "A", " ", "\n", `\`, "é"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
		want, err := envsubst.Eval(text, func(name string) (string, bool) { return values[name].Value, true })
		got, ourErr := newSubstitution(&variables{Values: values}).expand(text)
		require.Equal(t, err != nil, ourErr != nil, "envsubst: %v; expand: %v", err, ourErr)
		if err == nil {
			require.Equal(t, want, got)
		}
	})
}

func TestExpandKeepsWhatIsNotKnown(t *testing.T) {
	values := map[string]variable{"KNOWN": {Value: "k"}, "SEALED": {Hidden: hidden{Digest: "1"}}, "DECLARED": {Hidden: hidden{Digest: "2"}, Value: "d", IsDeclared: true}}
	const text = "${KNOWN} ${SEALED:=x} ${DECLARED} ${OTHER^^} ${OTHER:=${KNOWN}} $${OTHER}"
	for name, c := range map[string]struct {
		variables
		want string
	}{
		"every source in Git":       {variables{Values: values}, "k ${SEALED:=x} d  k ${OTHER}"},
		"a source missing":          {variables{Values: values, Missing: []string{"m"}}, "k ${SEALED:=x} d ${OTHER^^} ${OTHER:=${KNOWN}} ${OTHER}"},
		"an optional source absent": {variables{Values: values, Missing: []string{"m"}, AllOptional: true}, "k ${SEALED:=x} d ${OTHER^^} k ${OTHER}"},
	} {
		got, err := newSubstitution(&c.variables).expand(text)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
}

func TestExpandRefusesWhatMultiplies(t *testing.T) {
	s := newSubstitution(&variables{Values: map[string]variable{"A": {Value: strings.Repeat("x", 1000)}}})
	_, err := s.expand("${A//x/${A//x/${A//x/${A}}}}")
	require.ErrorIs(t, err, errTooLarge)
	_, err = s.expand(strings.Repeat("${B:=", 100) + strings.Repeat("}", 100))
	require.ErrorContains(t, err, "nest more than")
}
