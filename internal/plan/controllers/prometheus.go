package controllers

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

const monitoringGroup = "monitoring.coreos.com"

var prometheusOperator = kinds.Project("prometheus-operator/prometheus-operator", "v0.93.0", "%s")

// These are the fields that the operator puts into its pods. It writes all other fields into a config file, which the pods
// reload without a restart.
var (
	operatorPodFields = list("additionalArgs", "affinity", "containers", "dnsConfig", "dnsPolicy", "enableFeatures", "enableServiceLinks", "hostAliases",
		"hostUsers", "image", "imagePullPolicy", "imagePullSecrets", "initContainers", "listenLocal", "logFormat", "logLevel", "nodeSelector", "portName",
		"priorityClassName", "resources", "routePrefix", "schedulerName", "securityContext", "serviceAccountName", "storage",
		"terminationGracePeriodSeconds", "tolerations", "topologySpreadConstraints", "version", "volumeMounts", "volumes", "web.tlsConfig")

	agentPodFields = list("automountServiceAccountToken", "configMaps", "enableOTLPReceiver", "enableRemoteWriteReceiver", "externalUrl", "hostNetwork",
		"maximumStartupDurationSeconds", "reloadStrategy", "remoteWriteReceiverMessageVersions", "scrapeFailureLogFile", "secrets", "walCompression",
		"shardingStrategy.topology.values", "web.maxConnections", "web.pageTitle")

	serverPodFields = list("allowOverlappingBlocks", "baseImage", "disableCompaction", "enableAdminAPI", "query", "queryLogFile", "rules.alert", "sha", "tag", "thanos")

	// Each Alertmanager pod lists all its peers in its arguments, so a new replica count restarts the pods.
	alertmanagerPodFields = list("additionalPeers", "alertmanagerConfiguration.templates", "automountServiceAccountToken", "baseImage",
		"clusterAdvertiseAddress", "clusterGossipInterval", "clusterLabel", "clusterPeerTimeout", "clusterPushpullInterval", "clusterTLS", "configMaps",
		"externalUrl", "forceEnableClusterMode", "hostNetwork", "limits", "replicas", "retention", "secrets", "sha", "tag", "web.getConcurrency", "web.timeout")

	rulerPodFields = list("alertDropLabels", "alertQueryUrl", "alertRelabelConfigFile", "alertRelabelConfigs", "alertmanagersConfig", "alertmanagersUrl",
		"evaluationInterval", "externalPrefix", "grpcServerTlsConfig", "labels", "objectStorageConfig", "objectStorageConfigFile", "queryConfig",
		"queryEndpoints", "resendDelay", "retention", "ruleConcurrentEval", "ruleGracePeriod", "ruleOutageTolerance", "ruleQueryOffset",
		"tracingConfig", "tracingConfigFile")
)

// operatorRules returns the rules for one kind of the Prometheus operator. The file is the operator's source file that
// builds the kind's StatefulSet.
func operatorRules(file string, podFields []string, more ...Rule) []Rule {
	return append(more,
		Rule{Does: ChangesPods, Fields: spec(slices.Concat(operatorPodFields, podFields)...), If: list(notEmptyBlock), Source: prometheusOperator(file)},
		Rule{
			Does: Restarts, Fields: spec("storage.volumeClaimTemplate", "podManagementPolicy", "serviceName"),
			If: list(notEmptyBlock, unless("spec.paused", "true"), unless("spec.mode", "DaemonSet")), Source: prometheusOperator("pkg/k8s/statefulset.go"),
			Harm: &effect.Harm{Risk: effect.Outage, Cause: "the operator deletes the StatefulSet to make this edit, so all its pods stop at once, and existing claims stay as they are"},
		})
}

// operatorDefaults returns the defaults that all the operator's kinds share, plus the given ones. The arguments alternate
// between a path below spec and its value, as in "retention", "24h".
func operatorDefaults(pairs ...string) map[string]*manifest.Node {
	defaults := map[string]*manifest.Node{"spec.replicas": manifest.NewInt(1), "spec.shards": manifest.NewInt(1)}
	for _, path := range spec("listenLocal", "hostNetwork", "enableAdminAPI", "enableRemoteWriteReceiver", "disableCompaction", "forceEnableClusterMode") {
		defaults[path] = manifest.NewBool(false)
	}
	for pair := range slices.Chunk(append(pairs, "portName", "web", "logLevel", "info", "logFormat", "logfmt", "routePrefix", "/", "podManagementPolicy", "Parallel"), 2) {
		defaults["spec."+pair[0]] = manifest.NewString(pair[1])
	}
	return defaults
}

// runsAtLeast reports whether spec.version is a given version or later. It is false if the field is absent, since the
// operator then chooses the version.
func runsAtLeast(s setting, major, minor uint) bool {
	running, err := version.ParseGeneric(at(s.After, "spec.version").Text())
	return err == nil && running.AtLeast(version.MajorMinor(major, minor))
}

const (
	serverFile       = "pkg/prometheus/server/statefulset.go"
	alertmanagerFile = "pkg/alertmanager/statefulset.go"
)

var (
	// Adding or removing spec.otlp or spec.remoteWrite changes the pods. An edit within either field changes only the config
	// file.
	receivesOTLP = Rule{
		Does: ChangesPods, Fields: spec("otlp"), If: list(toggled, lacking("spec.enableOTLPReceiver")), Source: prometheusOperator("pkg/prometheus/promcfg.go"),
	}
	writesRemotely = Rule{Does: ChangesPods, Fields: spec("remoteWrite"), If: list(toggled, notEmpty), Source: prometheusOperator("pkg/thanos/statefulset.go")}

	retention = Rule{Does: ChangesPods, Fields: spec("retention", "retentionSize"), Source: prometheusOperator(serverFile), If: list(Condition{
		"`spec.version` is not 3.11 or later, which reloads it", func(s setting) bool { return !runsAtLeast(s, 3, 11) },
	})}

	encodesChunks = Rule{
		Does: ChangesPods, Fields: spec("tsdb.chunkEncoding.floats"), Source: prometheusOperator("pkg/prometheus/promcfg.go"),
		If: list(Condition{"it becomes or stops being Xor2, which needs a feature flag", switches("Xor2").holds}),
	}
	overlapsBlocks = Rule{
		Does: ChangesPods, Fields: spec("tsdb.outOfOrderTimeWindow"), Source: prometheusOperator(serverFile),
		If: list(toggled, Condition{"compaction is off, or left to Thanos", func(s setting) bool {
			return at(s.After, "spec.disableCompaction").IsTrue() || at(s.After, "spec.thanos.objectStorageConfig") != nil ||
				at(s.After, "spec.thanos.objectStorageConfigFile") != nil
		}}),
	}

	// If Alertmanager is version 0.30 or later, the operator passes minReadySeconds to it as the delay before it sends alerts.
	startDelay = Rule{Does: ChangesPods, Fields: spec("minReadySeconds"), Source: prometheusOperator(alertmanagerFile), If: list(Condition{
		"`spec.version` is 0.30 or later", func(s setting) bool { return runsAtLeast(s, 0, 30) },
	})}

	dropsShards = Rule{
		Fields: spec("shards"), If: list(shrinks, unless("spec.shardRetentionPolicy.whenScaled", "Retain")), Source: prometheusOperator("pkg/prometheus/server/operator.go"),
		Note: "the operator deletes the last shards, and their samples can no longer be queried",
	}
)

var prometheusControllers = []Controller{
	{
		Kinds: kindsIn(monitoringGroup, "Prometheus"), Defaults: operatorDefaults("thanos.blockSize", "2h", "reloadStrategy", "HTTP"),
		Rules: operatorRules(serverFile, slices.Concat(agentPodFields, serverPodFields), retention, receivesOTLP, encodesChunks, overlapsBlocks, dropsShards),
	},
	{
		Kinds: kindsIn(monitoringGroup, "PrometheusAgent"), Defaults: operatorDefaults("reloadStrategy", "HTTP"),
		Rules: operatorRules("pkg/prometheus/agent/statefulset.go", agentPodFields, receivesOTLP),
	},
	{
		Kinds: kindsIn(monitoringGroup, "Alertmanager"), Defaults: operatorDefaults("retention", "120h"),
		Rules: operatorRules(alertmanagerFile, alertmanagerPodFields, startDelay),
	},
	{
		Kinds: kindsIn(monitoringGroup, "ThanosRuler"), Defaults: operatorDefaults("retention", "24h", "evaluationInterval", "15s"),
		Rules: operatorRules("pkg/thanos/statefulset.go", rulerPodFields, writesRemotely),
	},
}
