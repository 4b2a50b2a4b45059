package kinds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/fixture"
	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
)

func TestWhatAnEmptyGroupMeans(t *testing.T) {
	for _, c := range []struct {
		typeName, fields string
		want             manifest.GroupKind
	}{
		{"rbac.authorization.k8s.io/v1 RoleBinding", `roleRef: {apiGroup: "", kind: Role, name: a}`, kinds.NamespacedRole},
		{"cert-manager.io/v1 Certificate", `spec: {issuerRef: {group: "", name: a}}`, manifest.GroupKind{Group: "cert-manager.io", Kind: "Issuer"}},
		{"gateway.networking.k8s.io/v1 HTTPRoute", `spec: {parentRefs: [{group: "", kind: Service, name: a}]}`, kinds.Service},
	} {
		references := kinds.Table{}.References(fixture.Parse(t, shorthand.Object(c.typeName, "demo", c.fields))[0])
		require.Len(t, references, 1, c.typeName)
		assert.Equal(t, c.want, references[0].Target.GroupKind, c.typeName)
	}
}
