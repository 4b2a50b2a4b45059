package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// loss says what is destroyed with an object of some kind.
type loss struct {
	what string
	// when reports whether the loss applies to an object. If it is nil, the loss always applies.
	when func(object *manifest.Node) bool
}

const (
	claimsGo   = "its operator deletes its claims with it"
	databaseGo = "the database is dropped with it"
	rookGroup  = "ceph.rook.io"
)

var losses = map[manifest.GroupKind]loss{
	Namespace:                               {what: "everything in the namespace is deleted with it, claims included"},
	kind("project.openshift.io", "Project"): {what: "everything in the project is deleted with it, claims included"},
	PersistentVolumeClaim:                   {what: "the volume is deleted with its claim, unless its reclaim policy is Retain"},
	PersistentVolume:                        {"its storage is deleted too, as its reclaim policy is Delete", fieldIs("spec.persistentVolumeReclaimPolicy", "Delete")},
	CustomResourceDefinition:                {what: "every object of this kind, in every namespace, is deleted with it"},
	StatefulSet: {"its claims are deleted with it, as its retention policy says", func(set *manifest.Node) bool {
		return hasItems("spec.volumeClaimTemplates")(set) && deletesClaims(set)
	}},

	DataVolume:         {what: "the disk is deleted with it"},
	VirtualMachine:     {"the disks from its dataVolumeTemplates are deleted with it", hasItems("spec.dataVolumeTemplates")},
	VirtualMachinePool: {"its VMs are deleted with it, and their disks", hasItems("spec.virtualMachineTemplate.spec.dataVolumeTemplates")},
	HostedCluster:      {what: "the whole hosted cluster is destroyed"},
	Cluster:            {what: "the whole cluster and its machines are destroyed"},

	kind(monitoringGroup, "Prometheus"):   {claimsGo, deletesClaims},
	kind(monitoringGroup, "Alertmanager"): {claimsGo, deletesClaims},
	cnpgCluster:                           {what: claimsGo},
	kind(cnpgGroup, "Database"):           {databaseGo, fieldIs("spec.databaseReclaimPolicy", "delete")},
	kind(edbGroup, "Cluster"):             {what: claimsGo},
	kind(edbGroup, "Database"):            {databaseGo, fieldIs("spec.databaseReclaimPolicy", "delete")},
	zalandoCluster:                        {what: claimsGo},
	kind("postgres-operator.crunchydata.com", "PostgresCluster"): {what: claimsGo},
	kind("pgv2.percona.com", "PerconaPGCluster"):                 {claimsGo, hasClaimFinalizer},
	kind("pxc.percona.com", "PerconaXtraDBCluster"):              {claimsGo, hasClaimFinalizer},
	kind("psmdb.percona.com", "PerconaServerMongoDB"):            {claimsGo, hasClaimFinalizer},
	kind("k8s.mariadb.com", "Database"):                          {databaseGo, fieldIsNot("spec.cleanupPolicy", "Skip")},
	elasticsearch:                                                {claimsGo, fieldIsNot("spec.volumeClaimDeletePolicy", "DeleteOnScaledownOnly")},
	rabbitMQCluster:                                              {what: claimsGo},
	kafka:                                                        {claimsGo, func(k *manifest.Node) bool { return hasDeleteClaim(k.Get("spec", "kafka", "storage")) }},
	kind(strimziGroup, "KafkaNodePool"):                          {claimsGo, func(k *manifest.Node) bool { return hasDeleteClaim(k.Get("spec", "storage")) }},
	kind(strimziGroup, "KafkaTopic"):                             {"the topic is deleted with it, and its messages", lacksMark("strimzi.io/managed", "false")},
	bucketClaim:                                                  {what: "the bucket is deleted with its claim, unless its reclaim policy is Retain"},

	kind(rookGroup, "CephCluster"): {
		"the Ceph cluster is destroyed, and its disks are wiped if its cleanupPolicy is confirmed", fieldIsNot("spec.external.enable", "true"),
	},
	kind(rookGroup, "CephBlockPool"):   {what: "the pool is deleted with it, though Rook waits until the pool is empty unless it is forced"},
	kind(rookGroup, "CephFilesystem"):  {"the file system and its pools are deleted with it, as preserveFilesystemOnDelete is not set", deletesCephFilesystem},
	kind(rookGroup, "CephObjectStore"): {"the store's pools are deleted with it, as preservePoolsOnDelete is not set", deletesCephStore},
}

// cloudStores are the kinds that stand for a cloud's database, bucket or disk, by the ending of their API group.
var cloudStores = []struct {
	groups []string
	kinds  []string
	when   func(object *manifest.Node) bool
}{
	{[]string{".services.k8s.aws"}, []string{"Bucket", "DBInstance", "DBCluster", "Table", "FileSystem"},
		lacksMark("services.k8s.aws/deletion-policy", "retain")},
	{[]string{".cnrm.cloud.google.com"}, []string{"StorageBucket", "SQLInstance", "SQLDatabase", "SpannerInstance", "SpannerDatabase", "BigQueryDataset", "ComputeDisk"},
		lacksMark("cnrm.cloud.google.com/deletion-policy", "abandon")},
	{[]string{".azure.com"}, []string{"ResourceGroup", "StorageAccount", "FlexibleServer", "FlexibleServersDatabase", "DatabaseAccount"},
		lacksMark("serviceoperator.azure.com/reconcile-policy", "detach-on-delete", "skip")},
	{[]string{"s3.aws.upbound.io", "s3.aws.m.upbound.io", "storage.gcp.upbound.io", "storage.gcp.m.upbound.io"}, []string{"Bucket"}, crossplaneDeletes},
	{[]string{"rds.aws.upbound.io", "rds.aws.m.upbound.io", "sql.gcp.upbound.io", "sql.gcp.m.upbound.io", ".sql.crossplane.io"},
		[]string{"Instance", "Cluster", "DatabaseInstance", "Database"}, crossplaneDeletes},
}

// LossOf says what data is destroyed when an object is deleted. It returns "" if no loss is known.
func LossOf(object *manifest.Object) string {
	gk := object.GroupKind()
	if l, found := losses[gk]; found && (l.when == nil || l.when(object.Node())) {
		return l.what
	}
	for _, store := range cloudStores {
		inGroup := func(ending string) bool { return strings.HasSuffix(gk.Group, ending) }
		if slices.Contains(store.kinds, gk.Kind) && slices.ContainsFunc(store.groups, inGroup) && store.when(object.Node()) {
			return "its operator deletes the real " + gk.Kind + " with it, and all that it holds"
		}
	}
	return ""
}

// ClaimsOf returns the specs of the claims in which an object keeps its data. It returns none for a kind that
// may keep data elsewhere too, such as a Namespace, or whose claims are not known here.
func ClaimsOf(object *manifest.Object) (specs []*manifest.Node) {
	switch spec := object.Node().Get("spec"); object.GroupKind() {
	case PersistentVolumeClaim, bucketClaim:
		return []*manifest.Node{spec}
	case DataVolume:
		return []*manifest.Node{cmp.Or(spec.Get("storage"), spec.Get("pvc"))}
	case StatefulSet:
		for _, template := range spec.Get("volumeClaimTemplates").Items() {
			specs = append(specs, template.Get("spec"))
		}
	case VirtualMachine:
		for _, template := range spec.Get("dataVolumeTemplates").Items() {
			specs = append(specs, cmp.Or(template.Get("spec", "storage"), template.Get("spec", "pvc")))
		}
	case cnpgCluster, kind(edbGroup, "Cluster"):
		specs = append(specs, postgresClaim(spec.Get("storage")))
		if log := spec.Get("walStorage"); log != nil {
			specs = append(specs, postgresClaim(log))
		}
		for _, tablespace := range spec.Get("tablespaces").Items() {
			specs = append(specs, postgresClaim(tablespace.Get("storage")))
		}
	}
	return specs
}

// postgresClaim returns the part of a CloudNativePG storage block that names the claim's class.
func postgresClaim(storage *manifest.Node) *manifest.Node {
	if storage.Get("storageClass") != nil {
		return storage
	}
	return cmp.Or(storage.Get("pvcTemplate"), storage)
}

var deletesClaims = fieldIs("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")

// hasClaimFinalizer looks for a finalizer by which Percona's operators delete claims, such as percona.com/delete-pxc-pvc.
func hasClaimFinalizer(cluster *manifest.Node) bool {
	return anyItem(cluster.Get("metadata", "finalizers"), func(name *manifest.Node) bool { return strings.HasSuffix(name.Text(), "-pvc") })
}

func hasDeleteClaim(storage *manifest.Node) bool {
	return storage.Get("deleteClaim").IsTrue() || anyItem(storage.Get("volumes"), hasDeleteClaim)
}

// deletesCephFilesystem follows Rook, which keeps the file system if either preserve field is set, or if it names no data pool.
func deletesCephFilesystem(filesystem *manifest.Node) bool {
	spec := filesystem.Get("spec")
	return spec.Get("dataPools").Len() > 0 && !spec.Get("preserveFilesystemOnDelete").IsTrue() && !spec.Get("preservePoolsOnDelete").IsTrue()
}

// deletesCephStore follows Rook, which deletes only the pools that a store defines itself, and never those of a zone.
func deletesCephStore(store *manifest.Node) bool {
	spec := store.Get("spec")
	hasOwnPools := spec.Get("dataPool").Len()+spec.Get("metadataPool").Len() > 0 && spec.Get("zone", "name").Text() == ""
	return hasOwnPools && !spec.Get("preservePoolsOnDelete").IsTrue()
}

func crossplaneDeletes(resource *manifest.Node) bool {
	policies := resource.Get("spec", "managementPolicies")
	return fieldIsNot("spec.deletionPolicy", "Orphan")(resource) &&
		(policies == nil || anyItem(policies, func(policy *manifest.Node) bool { return policy.Text() == "*" || policy.Text() == "Delete" }))
}
