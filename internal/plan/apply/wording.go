package apply

import (
	"strings"

	"github.com/kascade/kascade/internal/apiserver"
	"github.com/kascade/kascade/internal/crdschema"
	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/fields"
)

// wording replaces the server's message for a common refusal with one that gives the remedy. It also picks the changed
// fields that cause the refusal. The refusal may be withdrawn if those fields hold placeholders, or if the deployer
// ignores them.
type wording struct {
	// The wording fits a problem that is at or below one of the dotted paths in "at", and whose message contains "says".
	at, says string
	// "of" lists the dotted paths whose changes cause the problem. If it is empty, the changes at, above or below the
	// problem's own path are the cause.
	// "except" lists the dotted paths whose changes never count as the cause.
	of, except string
	reason     string
	// invalid is set for a refusal that a new object would meet too.
	invalid bool
}

// fieldsFor returns the changes that cause a problem. It returns none if the wording does not fit the problem.
func (w wording) fieldsFor(p apiserver.Problem, changed []fields.Change) []fields.Change {
	if !(fields.Change{Path: p.Path}).Under(strings.Fields(w.at)...) || !strings.Contains(p.Message, w.says) {
		return nil
	}
	if w.of == "" {
		changed = around(p.Path, changed)
	} else {
		changed = fields.Under(changed, strings.Fields(w.of)...)
	}
	return fields.Where(changed, func(c fields.Change) bool { return !c.Under(strings.Fields(w.except)...) })
}

// Describe returns one of the server's problems as a note, with its field and its remedy.
func Describe(p apiserver.Problem) string {
	return withPath(p, p.Message+"; "+p.Advice())
}

func withPath(p apiserver.Problem, text string) string {
	if len(p.Path) == 0 {
		return text
	}
	return p.Path.String() + ": " + text
}

// describeTransition returns the note for a problem that only an update can have, such as an edit to an immutable field. It
// is used when no entry of wordings fits.
func describeTransition(kind manifest.GroupKind, p apiserver.Problem) string {
	_, rule, hasRule := strings.Cut(p.Message, ": ")
	_, expression, _ := strings.Cut(p.Message, "failed rule: ")
	switch {
	case p.Cause == apiserver.NotMergeable:
		return Describe(p)
	case apiserver.IsCustom(kind) && crdschema.IsImmutabilityRule(expression):
		return "its CustomResourceDefinition makes the field immutable" + recreate
	case apiserver.IsCustom(kind) && hasRule && p.Cause != apiserver.Missing:
		return "its CustomResourceDefinition refuses the edit: " + strings.TrimSuffix(rule, ".") + recreate
	case rule == "field is immutable":
		return "the field is immutable" + recreate
	default:
		return withPath(p, p.Message+recreate)
	}
}

// Sparing rewrites a reason that advises deleting the object, so that it advises restoring the value. The argument loss says
// what data a deletion would lose. If loss is "", the reason stays as it is.
func Sparing(reason, loss string) string {
	if fault, deletes := strings.CutSuffix(reason, recreate); deletes && loss != "" {
		return fault + "; restore the value, since if the object is deleted, " + loss
	}
	return reason
}

// These are the usual remedies. Each is appended to a reason.
const (
	recreate = "; delete the object and create it again, or give it a new name"
	newClaim = "; create a claim with a new name and copy the data to it"
	newJob   = "; give the Job a new name, or make it a hook"
)

const (
	erasedJobLabels = "kubectl apply would also remove the labels that the server put there for the selector; write it as an empty map, or give the Job a new name"
	noExpansion     = " lets no claim grow; set allowVolumeExpansion there, or create a claim with a new name"
)

var (
	selector = wording{at: "spec.selector", of: "spec.selector",
		reason: "a workload's selector is immutable; keep it and put new labels on the template alone, or give the workload a new name"}
	selectsTemplate = wording{at: "spec.template.metadata.labels", says: "must match the selector", of: "spec.template.metadata.labels spec.selector", invalid: true,
		reason: "the template's labels must match the selector; keep the labels that it names"}
	frozenData = wording{at: "data binaryData immutable", says: "immutable",
		reason: "the object is marked immutable; give the new data a new name and point its consumers at it"}
	keepsAttributes = wording{at: "spec.volumeAttributesClassName", says: "forbidden",
		reason: "a volume cannot go back to having no attributes class; name another class"}
	roleRef = wording{at: "roleRef", of: "roleRef",
		reason: "a binding's role is immutable; give the binding a new name, or apply it with kubectl auth reconcile"}
)

// wordings lists the wordings for each kind. The first wording that fits a problem is used.
var wordings = map[manifest.GroupKind][]wording{
	kinds.Deployment: {selector, selectsTemplate,
		{at: "spec.strategy.rollingUpdate", of: "spec.strategy.type",
			reason: "the rollingUpdate that the server filled in stays, and is not allowed with Recreate; patch it away in the cluster, together with the type"},
	},
	kinds.DaemonSet:             {selector, selectsTemplate},
	kinds.ReplicaSet:            {selector, selectsTemplate},
	kinds.ReplicationController: {selectsTemplate},
	kinds.StatefulSet: {selector, selectsTemplate,
		{at: "spec.volumeClaimTemplates", of: "spec.volumeClaimTemplates",
			reason: "claim templates are immutable; edit the claims themselves, then kubectl delete --cascade=orphan the StatefulSet and apply it again"},
		{at: "spec.serviceName spec.podManagementPolicy",
			reason: "the field is immutable; kubectl delete --cascade=orphan the StatefulSet, which keeps its pods, and apply it again"},
		{at: "spec.updateStrategy.rollingUpdate", of: "spec.updateStrategy.type",
			reason: "the stored rollingUpdate is not allowed with OnDelete; add rollingUpdate: null beside the type"},
	},
	kinds.Job: {
		{at: "spec.template", of: "spec.template", reason: "a Job's template is immutable" + newJob},
		{at: "spec.completions", reason: "completions can change only in an Indexed Job, together with parallelism; give the Job a new name"},
		{at: "spec", says: "immutable", reason: "the field is immutable" + newJob},
	},
	kinds.Pod: {{at: "spec", except: "spec.containers.*.image spec.initContainers.*.image",
		reason: "a Pod can only change its images, gain tolerations or shorten its deadline" + recreate}},

	kinds.Service: {
		{at: "spec.clusterIP spec.clusterIPs spec.ipFamilies", of: "spec.clusterIP spec.clusterIPs spec.ipFamilies",
			reason: "a Service keeps the address, or the lack of one, that it was created with; leave the field as the cluster has it, or delete the Service first"},
		{at: "spec.loadBalancerClass", reason: "a load balancer's class is immutable; create a Service with a new name, which gets a new address"},
		{at: "spec.healthCheckNodePort", reason: "the health check port is immutable; leave it as the cluster has it"},
		{at: "spec.clusterIP spec.clusterIPs", of: "spec.type", reason: exposesHeadless},
		{at: "spec.clusterIP spec.clusterIPs", says: "'None'", of: "spec.type", reason: exposesHeadless, invalid: true},
		{at: "spec.LoadBalancerSourceRanges spec.loadBalancerSourceRanges metadata.annotations", says: "may only be used when",
			of: "spec.type spec.loadBalancerSourceRanges", invalid: true,
			reason: "only a LoadBalancer may have source ranges; remove them, and restrict the traffic in another way"},
	},

	kinds.ConfigMap: {frozenData},
	kinds.Secret:    {frozenData, {at: "type", reason: "a Secret's type is immutable" + recreate}},

	kinds.PersistentVolumeClaim: {keepsAttributes,
		{at: "spec.resources.requests.storage", says: "less than", reason: "a claim cannot shrink" + newClaim},
		{at: "metadata", of: "metadata.annotations", reason: "a claim's class is immutable" + newClaim},
		{at: "spec", of: "spec.storageClassName spec.volumeName", reason: "the field is immutable once it is set" + newClaim},
		{at: "spec volumeMode", of: "spec", except: "spec.resources.requests.storage spec.volumeAttributesClassName",
			reason: "a claim's spec is immutable but for its size" + newClaim},
	},
	kinds.PersistentVolume: {keepsAttributes,
		{at: "spec.persistentvolumesource volumeMode", of: "spec",
			except: "spec.capacity spec.accessModes spec.claimRef spec.persistentVolumeReclaimPolicy spec.storageClassName " +
				"spec.mountOptions spec.nodeAffinity spec.volumeAttributesClassName",
			reason: "a volume's source and mode are immutable; create a volume with a new name"},
		{at: "nodeAffinity spec.nodeAffinity", of: "spec.nodeAffinity", reason: "node affinity is immutable once it is set; create a volume with a new name"},
	},
	kinds.StorageClass: {{at: "provisioner parameters reclaimPolicy volumeBindingMode",
		reason: "the field is immutable; delete the class and create it again, which leaves its volumes as they are"}},

	kinds.RoleBinding:        {roleRef},
	kinds.ClusterRoleBinding: {roleRef},

	{Group: "networking.k8s.io", Kind: "ServiceCIDR"}: {{at: "spec.cidrs",
		reason: "a range is immutable, and only one of the other family can be added; add a second ServiceCIDR"}},
	kinds.ResourceQuota: {{at: "spec.scopes", reason: "a quota's scopes are immutable" + recreate}},
	kinds.CustomResourceDefinition: {
		{at: "spec.scope spec.names.kind", reason: "the field is immutable; define a new resource, as deleting this one deletes all its objects"},
		{at: "status.storedVersions", of: "spec.versions", except: "spec.versions.*.*",
			reason: "objects are stored in this version; keep it with served: false until they are migrated and it has left status.storedVersions"},
	},
}

const exposesHeadless = "a headless Service cannot become a NodePort or LoadBalancer; add a second Service"
