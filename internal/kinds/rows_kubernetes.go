package kinds

var jobLabelKeys = []string{"job-name", "controller-uid", "batch.kubernetes.io/"}

var statefulSetLabelKeys = []string{"controller-revision-hash", "statefulset.kubernetes.io/", "apps.kubernetes.io/"}

func admissionFilters(path string) []SelectorPlace {
	return []SelectorPlace{{Path: path + ".namespaceSelector", Role: Namespaces}, {Path: path + ".objectSelector", Role: Other}}
}

// kubernetesRows are the kinds that every API server has.
var kubernetesRows = []Row{
	{Kind: Pod, Workload: true, Templates: itself},
	{Kind: PodTemplate, Templates: []TemplatePlace{TemplateAt(Pods, "template").with(ReadOnly)}},
	{
		Kind: Deployment, Workload: true, Templates: podsAt("spec.template"), Selectors: ownSelector,
		NeedsSelector: true, OnEdit: RestartsPods, Compares: WithDefaults, PodLabelKeys: []string{"pod-template-hash"},
	},
	{
		Kind: DaemonSet, Workload: true, Templates: podsAt("spec.template"), Selectors: ownSelector,
		NeedsSelector: true, OnEdit: RestartsPods, Compares: ByStoredText, PodLabelKeys: []string{"controller-revision-hash", "pod-template-generation"},
	},
	{
		Kind: StatefulSet, Workload: true,
		Templates:     []TemplatePlace{TemplateAt(Pods, "spec.template"), TemplateAt(Claims, "spec.volumeClaimTemplates[]").with(ReadOnly)},
		Selectors:     []SelectorPlace{{Path: "spec.selector", Role: Owner}, {Path: "spec.volumeClaimTemplates[].spec.selector", Role: Other}},
		NeedsSelector: true, OnEdit: RestartsPods, Compares: ByStoredText, PodLabelKeys: statefulSetLabelKeys,
	},
	{Kind: ReplicaSet, Workload: true, Templates: podsAt("spec.template"), Selectors: ownSelector, NeedsSelector: true, OnEdit: NextPod},
	{Kind: ReplicationController, Workload: true, Templates: podsAt("spec.template"), Selectors: ownLabelMap, OnEdit: NextPod},
	{
		Kind: Job, Workload: true, Templates: []TemplatePlace{TemplateAt(Pods, "spec.template").with(Immutable)},
		Selectors: ownSelector, PodLabelKeys: jobLabelKeys,
	},
	{
		Kind: CronJob, Workload: true,
		Templates: []TemplatePlace{TemplateAt(Jobs, "spec.jobTemplate"), TemplateAt(Pods, "spec.jobTemplate.spec.template")},
		Selectors: []SelectorPlace{{Path: "spec.jobTemplate.spec.selector", Role: Owner}},
		OnEdit:    NextJob, PodLabelKeys: jobLabelKeys,
	},

	{Kind: Service, Selectors: []SelectorPlace{{Path: "spec.selector", Form: LabelMap, Role: Client}}},
	{Kind: PodDisruptionBudget, Selectors: []SelectorPlace{{Path: "spec.selector", Role: Client}}},
	{Kind: NetworkPolicy, Selectors: []SelectorPlace{
		{Path: "spec.podSelector", Role: Client},
		{Path: "spec.ingress[].from[].podSelector", Role: Peer},
		{Path: "spec.egress[].to[].podSelector", Role: Peer},
		{Path: "spec.ingress[].from[].namespaceSelector", Role: Namespaces},
		{Path: "spec.egress[].to[].namespaceSelector", Role: Namespaces},
	}},
	{Kind: PersistentVolumeClaim, Selectors: []SelectorPlace{{Path: "spec.selector", Role: Other}}},
	{Kind: PersistentVolume, Selectors: []SelectorPlace{{Path: "spec.nodeAffinity.required.nodeSelectorTerms[]", Form: NodeTerm, Role: Nodes}}},
	{Kind: kind(storageGroup, "CSIStorageCapacity"), Selectors: []SelectorPlace{{Path: "nodeTopology", Role: Nodes}}},
	{Kind: runtimeClass, Selectors: []SelectorPlace{{Path: "scheduling.nodeSelector", Form: LabelMap, Role: Nodes}}},
	{Kind: ClusterRole, Selectors: []SelectorPlace{{Path: "aggregationRule.clusterRoleSelectors[]", Role: Other}}},
	{Kind: mutatingWebhooks, Selectors: admissionFilters("webhooks[]")},
	{Kind: validatingWebhooks, Selectors: admissionFilters("webhooks[]")},
	{Kind: ValidatingAdmissionPolicy, Selectors: admissionFilters("spec.matchConstraints")},
	{Kind: ValidatingAdmissionPolicyBinding, Selectors: admissionFilters("spec.matchResources")},
}
