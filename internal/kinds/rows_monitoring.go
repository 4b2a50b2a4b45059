package kinds

import "slices"

var (
	prometheus      = Project("prometheus-operator/prometheus-operator", "v0.93.0", "example/prometheus-operator-crd/monitoring.coreos.com_%s.yaml")
	victoriaMetrics = Project("VictoriaMetrics/operator", "v0.74.1", "config/crd/overlay/%s.yaml")("crd.descriptionless")
	openTelemetry   = Project("open-telemetry/opentelemetry-operator", "v0.158.0", "config/crd/bases/opentelemetry.io_%s.yaml")
)

// prometheusRow returns the row of a kind of the Prometheus operator. name is the value that the operator gives the pods'
// app.kubernetes.io/name label, such as "thanos-ruler". The row has no PodFields. The rules in
// internal/plan/controllers/prometheus.go list the fields that restart the pods.
func prometheusRow(kindName, file, name string) Row {
	return Row{
		Kind: kind(monitoringGroup, kindName), Source: prometheus(file), Workload: true,
		Templates: []TemplatePlace{PodMetadataAt("spec", "podMetadata").withSpec(".")}, Config: mountedAt("spec"),
		OnEdit: RestartsPods, ReplicaSize: "spec.shards", PodLabels: []Label{{"app.kubernetes.io/name", name}},
		PodLabelKeys: append([]string{
			name, "app.kubernetes.io/instance", "app.kubernetes.io/managed-by", "app.kubernetes.io/version", "operator.prometheus.io/",
		}, statefulSetLabelKeys...),
	}
}

// victoriaRow returns the row of a kind that describes one set of pods in each of the blocks.
func victoriaRow(name string, blocks ...string) Row {
	row := Row{
		Kind: kind(victoriaGroup, name), Source: victoriaMetrics, Workload: true,
		OnEdit: RestartsPods, Replicas: "spec.replicaCount", ReplicaSize: "spec.shardCount",
		PodLabels:    []Label{{"app.kubernetes.io/component", "monitoring"}, {"managed-by", "vm-operator"}},
		PodLabelKeys: []string{"app.kubernetes.io/name", "app.kubernetes.io/instance"}, MorePodLabels: true,
	}
	if name == "VMCluster" {
		row.PodFields = []string{"spec.clusterVersion"}
	}
	for _, block := range blocks {
		row.Templates = append(row.Templates, PodMetadataAt(block, "podMetadata").withSpec("."))
		row.PodFields = slices.Concat(row.PodFields, PodFieldsAt(block), Under(block, "configMaps", "secrets", "logLevel", "extraArgs", "extraEnvs", "extraEnvsFrom"))
		row.Config = slices.Concat(row.Config, mountedAt(block), envFromAt(block+".extraEnvsFrom"), envAt(block+".extraEnvs"))
	}
	return row
}

// monitoringRows are the kinds that collect and show metrics, logs and traces.
var monitoringRows = []Row{
	prometheusRow("Prometheus", "prometheuses", "prometheus"),
	prometheusRow("PrometheusAgent", "prometheusagents", "prometheus-agent"),
	prometheusRow("Alertmanager", "alertmanagers", "alertmanager"),
	prometheusRow("ThanosRuler", "thanosrulers", "thanos-ruler"),
	{Kind: kind(monitoringGroup, "PodMonitor"), Source: prometheus("podmonitors"), Selectors: []SelectorPlace{{Path: "spec.selector", Role: Peer}}},
	{Kind: kind(monitoringGroup, "ServiceMonitor"), Source: prometheus("servicemonitors"), Selectors: []SelectorPlace{{Path: "spec.selector", Role: Services}}},

	victoriaRow("VMAgent", "spec"),
	victoriaRow("VMAlert", "spec"),
	victoriaRow("VMAlertmanager", "spec"),
	victoriaRow("VMAuth", "spec"),
	victoriaRow("VMSingle", "spec"),
	victoriaRow("VMCluster", "spec.vminsert", "spec.vmselect", "spec.vmstorage"),
	{Kind: kind(victoriaGroup, "VMPodScrape"), Source: victoriaMetrics, Selectors: []SelectorPlace{{Path: "spec.selector", Role: Peer}}},

	{
		Kind: collector, Source: openTelemetry("opentelemetrycollectors"), Workload: true,
		Templates: []TemplatePlace{podAnnotationsAt("spec").withSpec("."), ownMetadata},
		Config:    slices.Concat(envFromAt("spec.envFrom"), envAt("spec.env"), []ConfigPlace{{Kind: ConfigMap, Path: "spec.configmaps[].name"}}),
		OnEdit:    RestartsPods, Holds: []Hold{holdIf("it is a sidecar; each pod gets the change when it is made anew", "spec.mode", "sidecar")},
		PodFields: Under("spec", "image", "config", "args", "env", "envFrom", "resources", "volumes", "volumeMounts", "configmaps",
			"initContainers", "additionalContainers", "affinity", "tolerations", "nodeSelector", "serviceAccount"),
		PodLabels:    []Label{{"app.kubernetes.io/component", "opentelemetry-collector"}, {"app.kubernetes.io/managed-by", "opentelemetry-operator"}, {"app.kubernetes.io/part-of", "opentelemetry"}},
		PodLabelKeys: []string{"app.kubernetes.io/instance", "app.kubernetes.io/version"}, MorePodLabels: true,
	},
	{
		Kind: grafana, Workload: true,
		Source:    Source{"grafana/grafana-operator", "v5.24.0", "config/crd/bases/grafana.integreatly.org_grafanas.yaml"},
		Templates: []TemplatePlace{overrideAt("spec", "deployment.spec.template").unless("external")},
		OnEdit:    RestartsPods, PodFields: Under("spec", "version", "config"), Replicas: "spec.deployment.spec.replicas", MorePodLabels: true,
	},
}
