package placeholder

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMayBeEqual(t *testing.T) {
	for texts, want := range map[[2]string]bool{
		{"a", "b"}:                   false,
		{"${A}", "b"}:                true,
		{"${A}", ""}:                 true,
		{"${A}", "{{ b }}"}:          true,
		{"web-${A}", "web-east"}:     true,
		{"web-${A}", "api-east"}:     false,
		{"web-${A}-db", "web-db"}:    false,
		{"web-${A}db", "web-db"}:     true,
		{"${A}-web", "${B}-api"}:     false,
		{"ls ${HOME}", "du ${HOME}"}: false,

		{"ENC[AES256_GCM,data:a]", "ENC[AES256_GCM,data:b]"}: true,
	} {
		assert.Equal(t, want, MayBeEqual(texts[0], texts[1]), texts)
		assert.Equal(t, want, MayBeEqual(texts[1], texts[0]), texts)
	}
}

func TestTheFormsOfAVariableNeverChange(t *testing.T) {
	for _, text := range []string{"${A}", "a-$(B)", "{{ a }}", "${}"} {
		assert.True(t, IsVariableIn(text), text)
	}
	for _, text := range []string{"$A", "{a}", "<a>", "A_PLACEHOLDER", "ENC[AES256_GCM,data:a]"} {
		assert.False(t, IsVariableIn(text), text)
	}
}
