package machinetemplatehasher

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/placeholder"
	"github.com/kascade/kascade/internal/record"
)

// A change to anything in this file replaces users' machines, so the README and the tests pin it.

func suffix(value *manifest.Node) string { return "-" + value.Digest()[:record.DigestLength] }

func hashedName(base string, spec *manifest.Node) string { return stem(base) + suffix(spec) }

// stem returns the part of a hashed name that comes before the digest of the spec. That is the base name, shortened if
// the digest would otherwise not fit. The limit is 63 characters if the base fits in a label value, and otherwise 253.
func stem(base string) string {
	limit := validation.DNS1123SubdomainMaxLength
	if len(base) <= validation.LabelValueMaxLength {
		limit = validation.LabelValueMaxLength
	}
	room := limit - len("-") - record.DigestLength
	if len(base) <= room || placeholder.IsVariableIn(base) {
		return base
	}
	// Long names tend to differ only at the end, so a digest of the whole base keeps them apart.
	mark := suffix(manifest.NewString(base))
	return strings.TrimRight(base[:room-len(mark)], "-.") + mark
}

// baseName returns a template's name without its digest. recorded is the base name in the template's annotation. It is
// used only if the present name was made from it. If a person has since renamed the template, the whole new name is the
// base.
func baseName(template *manifest.Object, recorded string) string {
	if recorded == "" {
		return template.Name()
	}
	for _, name := range slices.Backward(template.Names()) {
		// kustomize may have put a prefix or suffix around a name that was already hashed.
		if record.StemOf(name) == stem(recorded) {
			return strings.Replace(template.Name(), name, recorded, 1)
		}
	}
	return template.Name()
}
