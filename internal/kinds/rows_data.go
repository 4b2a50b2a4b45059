package kinds

import "slices"

var (
	strimzi  = Project("strimzi/strimzi-kafka-operator", "1.2.0", "install/cluster-operator/%s.yaml")
	cnpg     = Project("cloudnative-pg/cloudnative-pg", "v1.30.0", "config/crd/bases/postgresql.cnpg.io_%s.yaml")
	zalando  = Project("zalando/postgres-operator", "v2.0.1", "manifests/%s.crd.yaml")
	eck      = Project("elastic/cloud-on-k8s", "v3.5.0", "config/crds/v1/resources/%s.yaml")
	rabbitMQ = Project("rabbitmq/cluster-operator", "v2.22.3", "config/crd/bases/rabbitmq.com_%s.yaml")
)

func strimziPodsAt(component string) TemplatePlace {
	return PodMetadataAt(component, "template.pod.metadata").withSpec("template.pod")
}

func strimziRow(name, file string, podFields []string, templates ...TemplatePlace) Row {
	return Row{
		Kind: kind(strimziGroup, name), Source: strimzi(file), Workload: true, Templates: append(templates, ownLabels),
		OnEdit: RestartsPods, PodFields: podFields, MorePodLabels: true,
		PodLabelKeys: []string{"strimzi.io/", "statefulset.kubernetes.io/"},
	}
}

var connectPodFields = Under("spec", "version", "image", "resources", "jvmOptions", "template.connectContainer")

func elasticRow(group, name, plural string, templates ...TemplatePlace) Row {
	group += ".k8s.elastic.co"
	config := "config"
	if name == "Elasticsearch" {
		config = "nodeSets.*.config"
	}
	return Row{
		Kind: kind(group, name), Source: eck(group + "_" + plural), Workload: true, Templates: templates,
		OnEdit: RestartsPods, PodFields: Under("spec", "version", "image", config), Replicas: "spec.count",
		PodLabelKeys: append([]string{group + "/", "common.k8s.elastic.co/", "pod-template-hash"}, statefulSetLabelKeys...),
	}
}

// dataRows are the kinds that run databases, brokers and search engines.
var dataRows = []Row{
	strimziRow("Kafka", "040-Crd-kafka",
		Under("spec", "kafka.version", "kafka.image", "kafka.jvmOptions", "kafka.template.kafkaContainer", "kafkaExporter.image", "cruiseControl.image"),
		strimziPodsAt("spec.kafka"), strimziPodsAt("spec.entityOperator"), strimziPodsAt("spec.cruiseControl"), strimziPodsAt("spec.kafkaExporter")),
	// A KafkaNodePool's pod template replaces the whole template of its Kafka, affinity included. So functions must not add
	// a template to a pool that has none.
	strimziRow("KafkaNodePool", "045-Crd-kafkanodepool", Under("spec", "resources", "jvmOptions", "template.pod", "template.kafkaContainer"),
		TemplateAt(Pods, "spec.template.pod").withSpec(".")),
	strimziRow("KafkaConnect", "041-Crd-kafkaconnect", slices.Concat(connectPodFields, Under("spec", "config", "plugins")), strimziPodsAt("spec")),
	strimziRow("KafkaMirrorMaker2", "048-Crd-kafkamirrormaker2", connectPodFields, strimziPodsAt("spec")),
	strimziRow("KafkaBridge", "046-Crd-kafkabridge", Under("spec", "image", "resources", "jvmOptions", "template.bridgeContainer"), strimziPodsAt("spec")),

	{
		Kind: cnpgCluster, Source: cnpg("clusters"), Workload: true,
		Templates: []TemplatePlace{PodMetadataAt("spec", "inheritedMetadata")},
		Config:    slices.Concat(envFromAt("spec.envFrom"), envAt("spec.env")),
		OnEdit:    RestartsPods, Holds: []Hold{patchesMetadata}, Replicas: "spec.instances",
		PodFields: Under("spec", "imageName", "imageCatalogRef", "resources", "env", "envFrom", "affinity", "topologySpreadConstraints",
			"priorityClassName", "schedulerName", "projectedVolumeTemplate"),
		PodLabelKeys: []string{"cnpg.io/", "role"}, MorePodLabels: true,
	},
	{
		Kind: cnpgPooler, Source: cnpg("poolers"), Workload: true, Templates: []TemplatePlace{overrideAt("spec", "template")},
		OnEdit: RestartsPods, PodFields: Under("spec.pgbouncer", "image", "imageCatalogRef"), Replicas: "spec.instances",
		PodLabelKeys: []string{"cnpg.io/"}, MorePodLabels: true,
	},
	{
		Kind: zalandoCluster, Source: zalando("postgresql"), Workload: true, Templates: []TemplatePlace{podAnnotationsAt("spec")},
		Config: envAt("spec.env"),
		OnEdit: RestartsPods, Holds: []Hold{patchesMetadata}, Replicas: "spec.numberOfInstances",
		PodFields:    Under("spec", "dockerImage", "resources", "env", "sidecars", "initContainers", "additionalVolumes", "nodeAffinity", "tolerations"),
		PodLabelKeys: []string{"application", "cluster-name", "spilo-role", "team"}, MorePodLabels: true,
	},

	elasticRow("elasticsearch", "Elasticsearch", "elasticsearches", overrideAt("spec.nodeSets[]", "podTemplate")),
	elasticRow("kibana", "Kibana", "kibanas", overrideAt("spec", "podTemplate")),
	elasticRow("apm", "ApmServer", "apmservers", overrideAt("spec", "podTemplate")),
	elasticRow("logstash", "Logstash", "logstashes", overrideAt("spec", "podTemplate")),
	elasticRow("beat", "Beat", "beats", overrideAt("spec.daemonSet", "podTemplate"), overrideAt("spec.deployment", "podTemplate")),
	elasticRow("agent", "Agent", "agents",
		overrideAt("spec.daemonSet", "podTemplate"), overrideAt("spec.deployment", "podTemplate"), overrideAt("spec.statefulSet", "podTemplate")),

	{
		Kind: rabbitMQCluster, Source: rabbitMQ("rabbitmqclusters"), Workload: true,
		Templates: []TemplatePlace{overrideAt("spec", "override.statefulSet.spec.template")},
		OnEdit:    RestartsPods, PodFields: Under("spec", "image", "resources", "affinity", "tolerations", "tls", "rabbitmq.additionalConfig", "rabbitmq.advancedConfig", "rabbitmq.envConfig"),
		PodLabels:    []Label{{"app.kubernetes.io/component", "rabbitmq"}, {"app.kubernetes.io/part-of", "rabbitmq"}},
		PodLabelKeys: statefulSetLabelKeys, MorePodLabels: true,
	},
}
