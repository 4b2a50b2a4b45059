package kinds

import (
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// The API groups that are named more than once.
const (
	admissionGroup       = "admissionregistration.k8s.io"
	apiExtensionsGroup   = "apiextensions.k8s.io"
	apiRegistrationGroup = "apiregistration.k8s.io"
	appsGroup            = "apps"
	batchGroup           = "batch"
	gatewayGroup         = "gateway.networking.k8s.io"
	networkingGroup      = "networking.k8s.io"
	nodeGroup            = "node.k8s.io"
	rbacGroup            = "rbac.authorization.k8s.io"
	schedulingGroup      = "scheduling.k8s.io"
	storageGroup         = "storage.k8s.io"

	argoGroup            = "argoproj.io"
	certManagerGroup     = "cert-manager.io"
	cnpgGroup            = "postgresql.cnpg.io"
	edbGroup             = "postgresql.k8s.enterprisedb.io" // EDB's edition of CloudNativePG
	configSyncGroup      = "configsync.gke.io"
	externalSecretsGroup = "external-secrets.io"
	hyperShiftGroup      = "hypershift.openshift.io"
	kedaGroup            = "keda.sh"
	kruiseGroup          = "apps.kruise.io"
	kubeVirtGroup        = "kubevirt.io"
	monitoringGroup      = "monitoring.coreos.com"
	strimziGroup         = "kafka.strimzi.io"
	victoriaGroup        = "operator.victoriametrics.com"

	clusterAPIGroup     = "cluster.x-k8s.io"
	bootstrapGroup      = "bootstrap." + clusterAPIGroup
	controlPlaneGroup   = "controlplane." + clusterAPIGroup
	infrastructureGroup = "infrastructure." + clusterAPIGroup
)

// FluxSourceGroup is the API group of GitRepository and the other sources of Flux.
const FluxSourceGroup = "source.toolkit.fluxcd.io"

// IsWithin reports whether an API group is the given domain or a subdomain of it.
func IsWithin(group, domain string) bool { return strings.HasSuffix("."+group, "."+domain) }

func kind(group, name string) manifest.GroupKind { return manifest.GroupKind{Group: group, Kind: name} }

// These kinds are exported so that other packages can name them.
var (
	ConfigMap             = kind("", "ConfigMap")
	LimitRange            = kind("", "LimitRange")
	Namespace             = kind("", "Namespace")
	Pod                   = kind("", "Pod")
	PodTemplate           = kind("", "PodTemplate")
	PersistentVolume      = kind("", "PersistentVolume")
	PersistentVolumeClaim = kind("", "PersistentVolumeClaim")
	ReplicationController = kind("", "ReplicationController")
	ResourceQuota         = kind("", "ResourceQuota")
	Secret                = kind("", "Secret")
	Service               = kind("", "Service")
	ServiceAccount        = kind("", "ServiceAccount")

	DaemonSet   = kind(appsGroup, "DaemonSet")
	Deployment  = kind(appsGroup, "Deployment")
	ReplicaSet  = kind(appsGroup, "ReplicaSet")
	StatefulSet = kind(appsGroup, "StatefulSet")
	CronJob     = kind(batchGroup, "CronJob")
	Job         = kind(batchGroup, "Job")

	CustomResourceDefinition = kind(apiExtensionsGroup, "CustomResourceDefinition")
	HorizontalPodAutoscaler  = kind("autoscaling", "HorizontalPodAutoscaler")
	NetworkPolicy            = kind(networkingGroup, "NetworkPolicy")
	PodDisruptionBudget      = kind("policy", "PodDisruptionBudget")
	StorageClass             = kind(storageGroup, "StorageClass")

	ClusterRole        = kind(rbacGroup, "ClusterRole")
	ClusterRoleBinding = kind(rbacGroup, "ClusterRoleBinding")
	NamespacedRole     = kind(rbacGroup, "Role")
	RoleBinding        = kind(rbacGroup, "RoleBinding")

	ValidatingAdmissionPolicy        = kind(admissionGroup, "ValidatingAdmissionPolicy")
	ValidatingAdmissionPolicyBinding = kind(admissionGroup, "ValidatingAdmissionPolicyBinding")

	DeploymentConfig    = kind("apps.openshift.io", "DeploymentConfig")
	KnativeService      = kind("serving.knative.dev", "Service")
	Rollout             = kind(argoGroup, "Rollout")
	ScaledJob           = kind(kedaGroup, "ScaledJob")
	ScaledObject        = kind(kedaGroup, "ScaledObject")
	SecretProviderClass = kind("secrets-store.csi.x-k8s.io", "SecretProviderClass")

	ArgoApplication    = kind(argoGroup, "Application")
	ArgoApplicationSet = kind(argoGroup, "ApplicationSet")
	FluxKustomization  = kind("kustomize.toolkit.fluxcd.io", "Kustomization")
	FluxRelease        = kind("helm.toolkit.fluxcd.io", "HelmRelease")

	DataVolume                       = kind("cdi.kubevirt.io", "DataVolume")
	VirtualMachine                   = kind(kubeVirtGroup, "VirtualMachine")
	VirtualMachineInstance           = kind(kubeVirtGroup, "VirtualMachineInstance")
	VirtualMachineInstanceReplicaSet = kind(kubeVirtGroup, "VirtualMachineInstanceReplicaSet")
	VirtualMachinePool               = kind("pool.kubevirt.io", "VirtualMachinePool")

	Cluster                 = kind(clusterAPIGroup, "Cluster")
	ClusterClass            = kind(clusterAPIGroup, "ClusterClass")
	MachineDeployment       = kind(clusterAPIGroup, "MachineDeployment")
	MachinePool             = kind(clusterAPIGroup, "MachinePool")
	MachineSet              = kind(clusterAPIGroup, "MachineSet")
	KubevirtMachineTemplate = kind(infrastructureGroup, "KubevirtMachineTemplate")

	HostedCluster      = kind(hyperShiftGroup, "HostedCluster")
	HostedControlPlane = kind(hyperShiftGroup, "HostedControlPlane")
	NodePool           = kind(hyperShiftGroup, "NodePool")
)

// These kinds are named more than once in this package.
var (
	ingress            = kind(networkingGroup, "Ingress")
	runtimeClass       = kind(nodeGroup, "RuntimeClass")
	mutatingWebhooks   = kind(admissionGroup, "MutatingWebhookConfiguration")
	validatingWebhooks = kind(admissionGroup, "ValidatingWebhookConfiguration")
	gateway            = kind(gatewayGroup, "Gateway")
	gatewayClass       = kind(gatewayGroup, "GatewayClass")

	kubeadmControlPlane = kind(controlPlaneGroup, "KubeadmControlPlane")

	certificate    = kind(certManagerGroup, "Certificate")
	dopplerSecret  = kind("secrets.doppler.com", "DopplerSecret")
	externalSecret = kind(externalSecretsGroup, "ExternalSecret")
	sealedSecret   = kind("bitnami.com", "SealedSecret")

	bucketClaim     = kind("objectbucket.io", "ObjectBucketClaim")
	cnpgCluster     = kind(cnpgGroup, "Cluster")
	cnpgPooler      = kind(cnpgGroup, "Pooler")
	collector       = kind("opentelemetry.io", "OpenTelemetryCollector")
	elasticsearch   = kind("elasticsearch.k8s.elastic.co", "Elasticsearch")
	grafana         = kind("grafana.integreatly.org", "Grafana")
	kafka           = kind(strimziGroup, "Kafka")
	rabbitMQCluster = kind("rabbitmq.com", "RabbitmqCluster")
	zalandoCluster  = kind("acid.zalan.do", "postgresql")
)
