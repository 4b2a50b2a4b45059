package kinds

import (
	"slices"
	"strings"

	"github.com/kascade/kascade/internal/manifest"
)

// Each of these says what fails when a reference's target is missing.
var (
	toStart    = &Need{Failure: "new pods cannot start", Gravity: Grave, OfPods: true}
	toCreate   = &Need{Failure: "new pods are refused", Gravity: Grave, OfPods: true}
	toMount    = &Need{Failure: "new pods get an empty folder in place of the file", Gravity: Grave, OfPods: true}
	toPull     = &Need{Failure: "new pods cannot pull a private image", OfPods: true}
	toRoute    = &Need{Failure: "requests fail", Gravity: Grave}
	toResolve  = &Need{Failure: "single pods cannot be found by DNS", Gravity: GraveIfRenamed}
	toServeTLS = &Need{Failure: "TLS clients get the wrong certificate, or none", Gravity: Grave}
	toAdmit    = &Need{Failure: "the requests that go to the webhook are refused", Gravity: Grave}
	toSync     = &Need{Failure: "Flux stops applying changes", Gravity: Grave}
	toProject  = &Need{Failure: "Argo CD stops syncing", Gravity: Grave}
	toMachine  = &Need{Failure: "no machine can be added or replaced", Gravity: Grave}
	toGrant    = &Need{Failure: "the binding grants nothing", Gravity: Grave}
	toBeBound  = &Need{Failure: "the account does not get its rights", Gravity: GraveIfRenamed}
	toScale    = &Need{Failure: "nothing is scaled", Gravity: GraveIfRenamed}
	toRefresh  = &Need{Failure: "no Secret is made or renewed"}
	toBind     = &Need{Failure: "a claim that is not bound yet stays pending"}
)

func nameAt(path string, target manifest.GroupKind, need *Need) ReferencePlace {
	return ReferencePlace{Path: path, Kind: target, Need: need}
}

func (p ReferencePlace) typed() ReferencePlace {
	p.Typed = true
	return p
}

func (p ReferencePlace) withCoreGroup() ReferencePlace {
	p.EmptyGroupIsCore = true
	return p
}

func (p ReferencePlace) namespaced() ReferencePlace {
	p.Namespaced = true
	return p
}

func (p ReferencePlace) parts(kind PartKind, paths ...string) ReferencePlace {
	p.PartKind, p.Parts = kind, paths
	return p
}

func (p ReferencePlace) when(applies func(block manifest.Field) bool) ReferencePlace {
	p.If = applies
	return p
}

func hasKind(names ...string) func(manifest.Field) bool {
	return func(block manifest.Field) bool { return slices.Contains(names, block.Node().Get("kind").Text()) }
}

// podReferences are the references in a pod spec. Their paths start at the pod spec.
var podReferences = slices.Concat(containerReferences("initContainers[]"), containerReferences("containers[]"), []ReferencePlace{
	nameAt("volumes[].configMap.name", ConfigMap, toStart).parts(DataKey, "items[].key"),
	nameAt("volumes[].secret.secretName", Secret, toStart).parts(DataKey, "items[].key"),
	nameAt("volumes[].projected.sources[].configMap.name", ConfigMap, toStart).parts(DataKey, "items[].key"),
	nameAt("volumes[].projected.sources[].secret.name", Secret, toStart).parts(DataKey, "items[].key"),
	nameAt("volumes[].persistentVolumeClaim.claimName", PersistentVolumeClaim, toStart).when(isNotOverridden),
	nameAt("volumes[].dataVolume.name", DataVolume, toStart),
	nameAt("volumes[].csi.volumeAttributes.secretProviderClass", SecretProviderClass, toStart),
	nameAt("serviceAccountName", ServiceAccount, toCreate),
	nameAt("serviceAccount", ServiceAccount, toCreate).when(func(pod manifest.Field) bool { return pod.Node().Get("serviceAccountName").Text() == "" }),
	nameAt("priorityClassName", kind(schedulingGroup, "PriorityClass"), toCreate),
	nameAt("runtimeClassName", runtimeClass, toCreate),
	nameAt("imagePullSecrets[].name", Secret, toPull),
})

func containerReferences(containers string) (places []ReferencePlace) {
	for _, place := range slices.Concat(envFromAt(containers+".envFrom"), envAt(containers+".env")) {
		places = append(places, place.reference())
	}
	return places
}

// reference returns the place as a reference that pods need in order to start.
func (p ConfigPlace) reference() ReferencePlace {
	return nameAt(p.Path, p.Kind, toStart).parts(DataKey, "key")
}

// isNotOverridden reports whether a pod really uses a volume's source. If a StatefulSet has a claim template with the
// volume's name, the claim from that template replaces the volume.
func isNotOverridden(source manifest.Field) bool {
	for _, template := range source.Object().Node().Get("spec", "volumeClaimTemplates").Items() {
		if template.Get("metadata", "name").Text() == source.Parent().Node().Get("name").Text() {
			return false
		}
	}
	return true
}

var (
	routeReferences = []ReferencePlace{
		nameAt("spec.rules[].backendRefs[].name", Service, toRoute).typed().namespaced().parts(Port, "port").when(getsRequests),
		nameAt("spec.parentRefs[].name", gateway, toRoute).typed().withCoreGroup().namespaced().parts(Listener, "sectionName"),
	}
	traefikReferences = []ReferencePlace{
		nameAt("spec.routes[].services[].name", Service, toRoute).namespaced().parts(Port, "port").when(hasKind("", "Service")),
		nameAt("spec.tls.secretName", Secret, toServeTLS),
	}
	webhookReferences = []ReferencePlace{
		nameAt("webhooks[].clientConfig.service.name", Service, toAdmit).namespaced().parts(Port, "port").when(func(service manifest.Field) bool {
			return service.Parent().Parent().Node().Get("failurePolicy").Text() != "Ignore"
		}),
	}
	bindingReferences = []ReferencePlace{
		nameAt("roleRef.name", NamespacedRole, toGrant).typed(),
		nameAt("subjects[].name", ServiceAccount, toBeBound).namespaced().when(hasKind("ServiceAccount")),
	}
	scaleReferences = []ReferencePlace{nameAt("spec.scaleTargetRef.name", Deployment, toScale).typed()}
	workerTemplates = machineTemplatesAt("spec.template.spec.infrastructureRef", "spec.template.spec.bootstrap.configRef")
)

func getsRequests(backend manifest.Field) bool { return backend.Node().Get("weight").Text() != "0" }

// destinationsOf returns where one list of an Istio VirtualService names Services.
func destinationsOf(protocol string) []ReferencePlace {
	place := nameAt("spec."+protocol+"[].route[].destination.host", Service, toRoute).namespaced().parts(Port, "port.number")
	place.Host = true
	return []ReferencePlace{place.when(func(destination manifest.Field) bool { return getsRequests(destination.Parent()) })}
}

func machineTemplatesAt(blocks ...string) []ReferencePlace {
	places := make([]ReferencePlace, len(blocks))
	for i, block := range blocks {
		places[i] = nameAt(block+".name", manifest.GroupKind{}, toMachine).typed().namespaced()
	}
	return places
}

// isAppliedHere is false for a Flux object that applies to another cluster. Its service account is then in that cluster.
func isAppliedHere(spec manifest.Field) bool { return spec.Node().Get("kubeConfig") == nil }

// referencePlaces has the references of each kind outside its pod templates.
var referencePlaces = map[manifest.GroupKind][]ReferencePlace{
	ingress: {
		nameAt("spec.defaultBackend.service.name", Service, toRoute).parts(Port, "port.number", "port.name"),
		nameAt("spec.rules[].http.paths[].backend.service.name", Service, toRoute).parts(Port, "port.number", "port.name").when(func(service manifest.Field) bool {
			return service.Node().Get("port", "name").Text() != "use-annotation" // This names an action of the AWS load balancer controller.
		}),
		nameAt("spec.tls[].secretName", Secret, toServeTLS),
		nameAt("spec.ingressClassName", kind(networkingGroup, "IngressClass"), toRoute),
	},
	gateway: {
		nameAt("spec.listeners[].tls.certificateRefs[].name", Secret, toServeTLS).typed().namespaced(),
		nameAt("spec.gatewayClassName", gatewayClass, toRoute),
	},
	kind(gatewayGroup, "HTTPRoute"): routeReferences,
	kind(gatewayGroup, "GRPCRoute"): routeReferences,
	kind(gatewayGroup, "TCPRoute"):  routeReferences,
	kind(gatewayGroup, "TLSRoute"):  routeReferences,
	kind(gatewayGroup, "UDPRoute"):  routeReferences,

	kind("route.openshift.io", "Route"):           {nameAt("spec.to.name", Service, toRoute).when(getsRequests), nameAt("spec.alternateBackends[].name", Service, toRoute).when(getsRequests)},
	kind("traefik.io", "IngressRoute"):            traefikReferences,
	kind("traefik.containo.us", "IngressRoute"):   traefikReferences,
	kind("networking.istio.io", "VirtualService"): slices.Concat(destinationsOf("http"), destinationsOf("tcp"), destinationsOf("tls")),
	kind("projectcontour.io", "HTTPProxy"):        {nameAt("spec.routes[].services[].name", Service, toRoute).parts(Port, "port")},
	kind(apiRegistrationGroup, "APIService"):      {nameAt("spec.service.name", Service, toRoute).namespaced().parts(Port, "port")},

	mutatingWebhooks:   webhookReferences,
	validatingWebhooks: webhookReferences,
	RoleBinding:        bindingReferences,
	ClusterRoleBinding: bindingReferences,

	HorizontalPodAutoscaler: scaleReferences,
	ScaledObject:            scaleReferences,
	Rollout: {
		nameAt("spec.workloadRef.name", Deployment, toStart).typed(),
		nameAt("spec.strategy.canary.stableService", Service, toStart), nameAt("spec.strategy.canary.canaryService", Service, toStart),
		nameAt("spec.strategy.blueGreen.activeService", Service, toStart), nameAt("spec.strategy.blueGreen.previewService", Service, toStart),
	},
	PersistentVolumeClaim: {nameAt("spec.storageClassName", StorageClass, toBind), nameAt("spec.volumeName", PersistentVolume, toBind)},
	StatefulSet:           {nameAt("spec.volumeClaimTemplates[].spec.storageClassName", StorageClass, toBind), nameAt("spec.serviceName", Service, toResolve)},

	certificate:    {nameAt("spec.issuerRef.name", kind(certManagerGroup, "Issuer"), toRefresh).typed()},
	externalSecret: {nameAt("spec.secretStoreRef.name", kind(externalSecretsGroup, "SecretStore"), toRefresh).typed()},

	ArgoApplication:    {nameAt("spec.project", argoProject, toProject).when(namesProjectBeside)},
	ArgoApplicationSet: {nameAt("spec.template.spec.project", argoProject, toProject).when(namesProjectBeside)},
	FluxKustomization: {
		nameAt("spec.dependsOn[].name", FluxKustomization, toSync).namespaced(),
		nameAt("spec.sourceRef.name", kind(FluxSourceGroup, "GitRepository"), toSync).typed().namespaced(),
		nameAt("spec.postBuild.substituteFrom[].name", ConfigMap, toSync).typed(),
		nameAt("spec.serviceAccountName", ServiceAccount, toSync).when(isAppliedHere),
	},
	FluxRelease: {
		nameAt("spec.dependsOn[].name", FluxRelease, toSync).namespaced(),
		nameAt("spec.chart.spec.sourceRef.name", kind(FluxSourceGroup, "HelmRepository"), toSync).typed().namespaced(),
		nameAt("spec.chartRef.name", kind(FluxSourceGroup, "OCIRepository"), toSync).typed().namespaced(),
		nameAt("spec.valuesFrom[].name", ConfigMap, toSync).typed().parts(DataKey, "valuesKey"),
		nameAt("spec.serviceAccountName", ServiceAccount, toSync).when(isAppliedHere),
	},

	MachineDeployment:   workerTemplates,
	MachineSet:          workerTemplates,
	MachinePool:         workerTemplates,
	kubeadmControlPlane: machineTemplatesAt("spec.machineTemplate.infrastructureRef", "spec.machineTemplate.spec.infrastructureRef"),
	Cluster: append(machineTemplatesAt("spec.infrastructureRef", "spec.controlPlaneRef"),
		nameAt("spec.topology.classRef.name", ClusterClass, toMachine).namespaced(),
		nameAt("spec.topology.class", ClusterClass, toMachine).when(func(topology manifest.Field) bool { return topology.Node().Get("classNamespace") == nil })),
	ClusterClass: machineTemplatesAt(slices.Concat(
		Under("spec.infrastructure", "ref", "templateRef"),
		Under("spec.controlPlane", "ref", "templateRef", "machineInfrastructure.ref", "machineInfrastructure.templateRef"),
		Under("spec.workers.machineDeployments[]", "template.bootstrap.ref", "template.infrastructure.ref", "bootstrap.templateRef", "infrastructure.templateRef"),
		Under("spec.workers.machinePools[]", "template.bootstrap.ref", "template.infrastructure.ref", "bootstrap.templateRef", "infrastructure.templateRef"))...),
	HostedCluster: {nameAt("spec.pullSecret.name", Secret, toMachine), nameAt("spec.sshKey.name", Secret, toMachine)},
	NodePool:      {nameAt("spec.clusterName", HostedCluster, toMachine), nameAt("spec.config[].name", ConfigMap, toMachine)},
}

var argoProject = kind(argoGroup, "AppProject")

// namesProjectBeside reports whether an Application's spec names a project that must be in the Application's own
// namespace. Projects are always in Argo CD's namespace, while an Application may be in any. Git does not say which
// namespace is Argo CD's, so a namespace counts if its name contains "argo" or "gitops", as argocd and openshift-gitops
// do.
func namesProjectBeside(spec manifest.Field) bool {
	project, namespace := spec.Node().Get("project").Text(), spec.Object().ID().Namespace
	isBeside := namespace == "" || strings.Contains(namespace, "argo") || strings.Contains(namespace, "gitops")
	return isBeside && project != "default" && !strings.Contains(project, "{{")
}
