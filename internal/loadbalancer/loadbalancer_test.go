package loadbalancer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kascade/kascade/internal/manifest"
)

func service(t *testing.T, annotations, spec string) *manifest.Node {
	t.Helper()
	objects, err := manifest.ParseDocuments("service.yaml", []byte("metadata: {annotations: {"+annotations+"}}\nspec: {"+spec+"}\n"))
	require.NoError(t, err)
	return objects[0].Node()
}

const aws = beta + "aws-load-balancer-"

func TestIsInternal(t *testing.T) {
	const oracleNetwork = oracleType + ": nlb, "
	for _, c := range []struct {
		annotations, class string
		// want is zero for a public load balancer.
		want Cloud
	}{
		{"", "", 0},
		{aws + "internal: 'true'", "", AWS},
		{aws + "internal: 0.0.0.0/0", "", AWS},
		{aws + "internal: 'false'", "", 0},
		{aws + "internal: 'true', " + aws + "scheme: internet-facing", "", 0},
		{aws + "type: nlb, " + aws + "scheme: internal", "", 0},
		{aws + "type: external, " + aws + "scheme: internal", "", AWS},
		{aws + "type: external, " + aws + "internal: 'False'", "", 0},
		{"", "service.k8s.aws/nlb", AWS},
		{aws + "scheme: internet-facing", "eks.amazonaws.com/nlb", 0},
		{beta + "azure-load-balancer-internal: 'true'", "", Azure},
		{beta + "azure-load-balancer-internal: 'True'", "", 0},
		{beta + "openstack-internal-load-balancer: 'True'", "", 0},
		{gcpType + ": internal", "", GCP},
		{gcpType + ": INTERNAL", "", 0},
		{gcpType + ": External, " + gcpOldType + ": Internal", "", 0},
		{"", "networking.gke.io/l4-regional-internal", GCP},
		{gcpType + ": Internal", "networking.gke.io/l4-regional-external", 0},
		{oracleMark + ": 'True'", "", Oracle},
		{oracleNetworkMark + ": 'true'", "", 0},
		{oracleNetwork + oracleMark + ": 'true'", "", 0},
		{oracleNetwork + oracleNetworkMark + ": 'true'", "", Oracle},
		{alibabaOldMark + ": intranet", "", Alibaba},
		{tencentMark + ": subnet-1", "", Tencent},
		{"load-balancer.hetzner.cloud/disable-public-network: 'True'", "", Hetzner},
		{"load-balancer.hetzner.cloud/disable-public-network: 'False'", "", 0},
		{beta + "scw-loadbalancer-private: '1'", "", Scaleway},
	} {
		s := service(t, c.annotations, "loadBalancerClass: "+c.class)
		assert.Equal(t, c.want != 0, IsInternal(s), "%+v", c)
		for cloud := range rules {
			assert.Equal(t, cloud == c.want, IsInternalOn(cloud, s), "%+v on %d", c, cloud)
		}
	}
}

func TestATailnetIsNotPublic(t *testing.T) {
	assert.True(t, IsInternal(service(t, "", "loadBalancerClass: tailscale")))
}

func TestWhyReplaced(t *testing.T) {
	const external, azure = aws + "type: external, ", beta + "azure-load-balancer-internal: 'true'"
	for _, c := range []struct{ before, after, want string }{
		{"", aws + "type: nlb", "its type"},
		{aws + "type: nlb", external, "its type"},
		{aws + "type: nlb-ip", external, ""},
		{external, external + aws + "scheme: internet-facing", "whether it is public"},
		{external + aws + "scheme: internet-facing", external, ""},
		{external, external + aws + "scheme: internal", ""},
		{azure, "", "whether it is public"},
		{azure + ", " + gcpType + ": Internal", azure, ""},
		{beta + "openstack-internal-load-balancer: 'true'", "", ""},
		{"", oracleType + ": nlb", "its type"},
		{"", "cloud.google.com/network-tier: Standard", "its network tier"},
		{"", "cloud.google.com/network-tier: Premium", ""},
	} {
		assert.Equal(t, c.want, WhyReplaced(service(t, c.before, ""), service(t, c.after, "")), "%+v", c)
	}
}

func TestTheFieldWinsOverTheAnnotation(t *testing.T) {
	const annotated = SourceRangesAnnotation + ": '10.2.0.0/16, 10.1.0.0/16,10.2.0.0/16'"
	assert.Equal(t, []string{"10.1.0.0/16", "10.2.0.0/16"}, SourceRanges(service(t, annotated, "loadBalancerSourceRanges: []")))
	assert.Equal(t, []string{"10.3.0.0/16"}, SourceRanges(service(t, annotated, "loadBalancerSourceRanges: [' 10.3.0.0/16']")))
	assert.Empty(t, SourceRanges(service(t, SourceRangesAnnotation+": ' '", "")))
}
