package machinetemplatehasher

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/testfile"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/sdk/fntest"
)

func TestFixtures(t *testing.T) { fntest.Run(t, Function(), "../../fixtures/machine-template-hasher") }

func TestDigestIsPinned(t *testing.T) {
	// The name ends in the first eight digits of the sha256sum of this text:
	// {"template":{"metadata":{"annotations":{"note":"café <&>\n"}},"spec":{"cores":16,"disks":["root","data"],"spot":true}}}
	const want = "workers-4071a11d"
	templates := fixture.Parse(t, testfile.Read(t, "testdata/same-digest.yaml"))
	require.Len(t, templates, 3)
	for i, template := range templates {
		assert.Equal(t, want, hashedName("workers", template.Node().Get("spec")), "document %d", i)
	}
}

func TestCutBaseIsPinned(t *testing.T) {
	// The suffix is the first eight digits of the sha256sum of the base name, written in double quotes.
	assert.Equal(t, strings.Repeat("a", 45)+"-899c2716", stem(strings.Repeat("a", 55)))
}

func TestNameIsValidWhereverItsBaseWas(t *testing.T) {
	for length := 1; length <= validation.DNS1123SubdomainMaxLength; length++ {
		for _, unit := range []string{"a", "a.", "a-", "aa."} {
			base := strings.Repeat(unit, length)[:length-1] + "z"
			name := hashedName(base, manifest.NewMap())
			assert.Empty(t, validation.IsDNS1123Subdomain(name), base)
			assert.Equal(t, validation.IsValidLabelValue(base), validation.IsValidLabelValue(name), base)
		}
	}
}
