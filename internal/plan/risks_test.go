package plan_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kascade/kascade/internal/fixture/shorthand"
	"github.com/kascade/kascade/internal/plan"
	"github.com/kascade/kascade/internal/plan/effect"
	"github.com/kascade/kascade/internal/syncpolicy"
)

func TestDataLoss(t *testing.T) {
	gone := func(typeName, name, spec string) string { return removed(object(typeName, name, "spec: {"+spec+"}")) }
	volume := func(spec string) string { return object("v1 PersistentVolume", "pv", "spec: {"+spec+"}") }
	class := func(policy string) string { return object("storage.k8s.io/v1 StorageClass", "fast", policy) }
	const (
		lost, kept = "delete a [data-loss]", "delete a"
		templates  = "volumeClaimTemplates: [{spec: {storageClassName: fast}}], persistentVolumeClaimRetentionPolicy: "
		bucket     = "s3.aws.upbound.io/v1beta1 Bucket"
		ceph       = "ceph.rook.io/v1 Ceph"
	)
	checkScenes(t, withRisks, map[string]scene{
		"a claim":                    {[]string{gone(claim, "a", "")}, lost, "back the data up"},
		"a class that retains":       {[]string{gone(claim, "a", "storageClassName: fast"), class("reclaimPolicy: Retain")}, kept, "its data stays"},
		"a class that deletes":       {[]string{gone(claim, "a", "storageClassName: fast"), class("")}, lost, ""},
		"a volume written by hand":   {[]string{gone(claim, "a", "volumeName: pv"), volume("")}, kept, ""},
		"a reserved volume":          {[]string{gone(claim, "a, namespace: ns", ""), volume("claimRef: {name: a, namespace: ns}")}, kept, ""},
		"another claim's volume":     {[]string{gone(claim, "a, namespace: ns", ""), volume("claimRef: {name: b, namespace: ns}")}, lost, ""},
		"a volume tied by class":     {[]string{gone(claim, "a", "storageClassName: nas"), volume("storageClassName: nas")}, kept, ""},
		"the volume outranks it":     {[]string{gone(claim, "a", "volumeName: pv, storageClassName: fast"), class("reclaimPolicy: Retain"), volume("persistentVolumeReclaimPolicy: Delete")}, lost, ""},
		"the volume stops retaining": {[]string{gone(claim, "a", "volumeName: pv"), volume("persistentVolumeReclaimPolicy: <Retain|Delete>")}, lost + ", update pv", ""},
		"a set keeps its claims":     {[]string{gone(statefulSet, "a", templates+"{}")}, kept, ""},
		"a set deletes its claims":   {[]string{gone(statefulSet, "a", templates+"{whenDeleted: Delete}")}, lost, ""},
		"a database's volume stays":  {[]string{gone("postgresql.cnpg.io/v1 Cluster", "a", "storage: {storageClass: fast}"), class("reclaimPolicy: Retain")}, kept, ""},
		"but not its tablespace": {[]string{
			gone("postgresql.cnpg.io/v1 Cluster", "a", "storage: {storageClass: fast}, tablespaces: [{storage: {size: 1Gi}}]"), class("reclaimPolicy: Retain"),
		}, lost, ""},
		"a set's volumes stay":      {[]string{gone(statefulSet, "a", templates+"{whenDeleted: Delete}"), class("reclaimPolicy: Retain")}, kept, ""},
		"a set is scaled down":      {[]string{object(statefulSet, "a", "spec: {replicas: <3|2>, "+templates+"{whenScaled: Delete}}")}, "update a [data-loss]", "from 3 replicas to 2"},
		"a set's count is removed":  {[]string{object(statefulSet, "a", "spec: {<replicas: 2, |>"+templates+"{whenScaled: Delete}}")}, "update a [data-loss]", "from 2 replicas to 1"},
		"a set's first count is 0":  {[]string{object(statefulSet, "a", "spec: {<|replicas: 0, >"+templates+"{whenScaled: Delete}}")}, "update a [data-loss]", "from 1 replica to 0"},
		"a set is scaled up":        {[]string{object(statefulSet, "a", "spec: {replicas: <2|3>, "+templates+"{whenScaled: Delete}}")}, "update a", ""},
		"Postgres":                  {[]string{gone("postgresql.cnpg.io/v1 Cluster", "a", "")}, lost, "its operator deletes its claims"},
		"EDB's Postgres":            {[]string{gone("postgresql.k8s.enterprisedb.io/v1 Cluster", "a", "")}, lost, "its operator deletes its claims"},
		"a database that is kept":   {[]string{gone("postgresql.cnpg.io/v1 Database", "a", "")}, kept, ""},
		"Kafka's disks":             {[]string{gone("kafka.strimzi.io/v1 KafkaNodePool", "a", "storage: {volumes: [{deleteClaim: true}]}")}, lost, ""},
		"Kafka keeps its disks":     {[]string{gone("kafka.strimzi.io/v1 KafkaNodePool", "a", "storage: {volumes: [{}]}")}, kept, ""},
		"Percona's finalizer":       {[]string{gone("pxc.percona.com/v1 PerconaXtraDBCluster", "a, finalizers: [percona.com/delete-pxc-pvc]", "")}, lost, ""},
		"a Ceph cluster":            {[]string{gone(ceph+"Cluster", "a", "")}, lost, "cleanupPolicy"},
		"an external Ceph cluster":  {[]string{gone(ceph+"Cluster", "a", "external: {enable: true}")}, kept, ""},
		"a Ceph pool":               {[]string{gone(ceph+"BlockPool", "a", "")}, lost, ""},
		"a Ceph file system":        {[]string{gone(ceph+"Filesystem", "a", "dataPools: [{}]")}, lost, ""},
		"a preserved file system":   {[]string{gone(ceph+"Filesystem", "a", "dataPools: [{}], preserveFilesystemOnDelete: true")}, kept, ""},
		"its pools are preserved":   {[]string{gone(ceph+"Filesystem", "a", "dataPools: [{}], preservePoolsOnDelete: true")}, kept, ""},
		"a Ceph object store":       {[]string{gone(ceph+"ObjectStore", "a", "dataPool: {replicated: {size: 3}}")}, lost, ""},
		"a preserved store":         {[]string{gone(ceph+"ObjectStore", "a", "dataPool: {replicated: {size: 3}}, preservePoolsOnDelete: true")}, kept, ""},
		"a store in shared pools":   {[]string{gone(ceph+"ObjectStore", "a", "sharedPools: {dataPoolName: b}")}, kept, ""},
		"a store in a zone":         {[]string{gone(ceph+"ObjectStore", "a", "dataPool: {replicated: {size: 3}}, zone: {name: b}")}, kept, ""},
		"a cloud's bucket":          {[]string{gone(bucket, "a", "")}, lost, "the real Bucket"},
		"an orphaned bucket":        {[]string{gone(bucket, "a", "deletionPolicy: Orphan")}, kept, ""},
		"a bucket that is observed": {[]string{gone(bucket, "a", "managementPolicies: [Observe]")}, kept, ""},
		"Flux's Bucket":             {[]string{gone("source.toolkit.fluxcd.io/v1 Bucket", "a", "")}, kept, ""},
		"a CRD in use": {[]string{gone("apiextensions.k8s.io/v1 CustomResourceDefinition", "a", "group: example.com, names: {kind: Cart}"), object("example.com/v1 Cart", "c", "")},
			"delete a [data-loss outage]", "this affects Cart shop/c;"},
	})
}

func TestAnIgnoredCountDeletesNoClaims(t *testing.T) {
	const path = "/spec/replicas"
	text := object(statefulSet, "db", "spec: {replicas: <3|2>, minReadySeconds: <3|2>, volumeClaimTemplates: [{}], "+
		"persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}")
	for respects, want := range map[bool]string{true: "update db", false: "update db [data-loss]"} {
		expectPlan(t, ignoring(t, path, respects, text, shorthand.Before), ignoring(t, path, respects, text, shorthand.After), []string{want})
	}
}

func TestAChartThatIsNotBuiltLosesDataOnlyIfItAsksForStorage(t *testing.T) {
	for values, loses := range map[string]bool{
		"volumeClaimTemplate: {spec: {storageClassName: fast}}":      false,
		"retention: {whenDeleted: Delete}":                           true,
		"replicas: 2":                                                false,
		"persistence: {enabled: true}":                               true,
		"persistence: {enabled: false, size: 1Gi}":                   false,
		"persistence: {tmp: {type: emptyDir}}":                       false,
		"persistence: {data: {accessMode: ReadWriteOnce}}":           true,
		"db: {persistence: {enabled: true, existingClaim: another}}": false,
	} {
		unit := owned("a", helm)
		unit.Owner, unit.Unbuilt = parsed(ownerTypes[helm.Tool], "a", "", "values: {"+values+"}"), true
		assert.Equal(t, loses, len(plan.Compare(tree(unit), tree(), "").Changes[0].Harms) > 0, values)

		renamed := unit
		renamed.Policy = new(with(helm, func(p *syncpolicy.Policy) { p.Release = "b" }))
		renamed.Owner = parsed(ownerTypes[helm.Tool], "a", "", "releaseName: b")
		assert.Equal(t, loses, slices.Contains(plan.Compare(tree(unit), tree(renamed), "").Changes[0].Risks(), effect.DataLoss), values)
	}
}

func TestAnApplicationOfSeveralSourcesMayBeOnlyAChart(t *testing.T) {
	for sources, loses := range map[string]bool{"{chart: web}, {ref: values}": false, "{chart: web}, {path: extras}": true} {
		unit := owned("a", with(argoCD, func(p *syncpolicy.Policy) { p.Cascades = true }))
		unit.Owner, unit.Unbuilt = parsed(ownerTypes[argoCD.Tool], "a", "", "sources: ["+sources+"]"), true
		assert.Equal(t, loses, slices.Contains(plan.Compare(tree(unit), tree(), "").Changes[0].Risks(), effect.DataLoss), sources)
	}
}

func TestASyncReplacesWhatDidNotChange(t *testing.T) {
	const force = argo + "'Force=true,Replace=true'"
	policy := argoCD
	side := func(image string) plan.Side {
		return tree(owned("a", policy, web(image), disk(force), parsed(job, "again", force, "")), owned("b", policy, parsed(claim, "other", force, "")))
	}
	expectPlan(t, side("a"), side("b"), []string{"restart web", deleted}, "it is unchanged, but", "take Force=true out")
	policy.SkipsSynced = true
	expectPlan(t, side("a"), side("b"), []string{"restart web"})
}

func TestReplacedLoadBalancers(t *testing.T) {
	balancer := func(name, spec string) string {
		return object(service, name, "spec: {type: LoadBalancer, ports: [{port: 80}], selector: {app: web}, "+spec+"}")
	}
	checkScenes(t, withRisks, map[string]scene{
		"another type":     {[]string{balancer("a, annotations: {<|"+awsBalancer+"type: nlb>}", "")}, "update a [outage]", "to change its type"},
		"no load balancer": {[]string{object(service, "a, annotations: {<|"+awsBalancer+"type: nlb>}", "")}, "update a", ""},
		"made public":      {[]string{balancer("a, annotations: {<"+awsBalancer+"internal: 'true'|>}", "")}, "exposure a [outage]", "becomes a public"},
		"renamed":          {[]string{balancer("<a|b>", "")}, "delete a [outage], exposure b", "Service b gets a new one"},
		"a fixed address":  {[]string{balancer("<a|b>", "loadBalancerIP: 192.0.2.1")}, "delete a, exposure b", ""},
		"forced":           {[]string{balancer("a, labels: {a: <b|c>}, annotations: {"+argo+"'Force=true,Replace=true'}", "")}, "update a [outage]", "another address"},
		"an ALB's group":   {[]string{object(ingress, "a, annotations: {alb.ingress.kubernetes.io/group.name: <a|b>}", "")}, "update a [outage]", "its group"},
	})
}
