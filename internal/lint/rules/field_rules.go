package rules

// These rules have no checks of their own. The API server finds a fault, and ruleOfField picks the rule by the field that
// the fault is in.
var (
	labelKey = errorRule("label-key",
		"A label's key is not valid", "rename the key, here and in every selector that uses it")
	labelValue = errorRule("label-value",
		"A label's value is not valid, or is read as a number or boolean",
		"change it, here and in every selector that uses it, or let affinity-label-sanitizer replace it")
	annotationKey = errorRule("annotation-key",
		"An annotation's key is not valid", "rename the key")
	annotationValue = errorRule("annotation-value",
		"An annotation's value is read as a number or boolean, or is not valid for its key", "put the value in quotes, or correct it")
	annotationSize = errorRule("annotation-size",
		"The annotations of an object or template exceed 256 KiB", "move the large value into a ConfigMap")
	objectName = errorRule("object-name",
		"An object's name breaks the rule of its kind", "rename the object, and whatever refers to it")
	namespaceName = errorRule("namespace-name",
		"An object's namespace is not a valid name", "use the name of a namespace that can exist")
	finalizerName = errorRule("finalizer-name",
		"A finalizer's name is not valid", "use the name that its controller removes, such as example.com/cleanup")
	ownerReference = errorRule("owner-reference",
		"An ownerReference is incomplete, or two claim to be the controller", "complete the reference, or remove it")
	selectorSyntax = errorRule("selector-syntax",
		"A selector has an invalid key, value, operator or field", "correct it, together with the labels that it is meant to select")
	jobSelector = errorRule("job-selector",
		"A Job or CronJob sets a selector or label that Kubernetes generates", "remove it, and let Kubernetes generate it")
	nodeAffinity = errorRule("node-affinity",
		"A node affinity has no terms, or a weight out of range", "add a term under nodeSelectorTerms, or remove the block")
	podAffinity = errorRule("pod-affinity",
		"A pod affinity or anti-affinity term is not valid", "correct the term")
	topologySpread = errorRule("topology-spread",
		"A topology spread constraint is not valid, or repeats another", "correct the constraint")
	toleration = errorRule("toleration",
		"A toleration has an invalid key, value, operator or effect", "correct the toleration")
	serviceType = errorRule("service-type",
		"A Service has a field or policy that its type does not allow", "remove the field, or change the type")
	servicePort = errorRule("service-port",
		"A Service's ports are missing, repeated, unnamed or out of range",
		"give each port its own name, and its own pair of number and protocol")
	cidr = errorRule("cidr",
		"A Service's source range or a NetworkPolicy's ipBlock is not a valid CIDR block",
		"write an address and a prefix length, such as 192.0.2.0/24, or 192.0.2.7/32 for one host")
)

// remedyKey is a rule, and the last key in the path of one of its fields.
type remedyKey struct {
	rule *Rule
	key  string
}

// remedies has advice for single fields, which is shown in place of the rule's general Fix.
var remedies = map[remedyKey]string{
	{ownerReference, "uid"}: "remove the reference, since the garbage collector deletes an object whose owner's uid is made up; " +
		"owner-linker links objects without one",
	{ownerReference, "ownerReferences"}:                  "keep controller: true on one reference",
	{ownerReference, "apiVersion"}:                       "write it as group/version, or v1",
	{serviceType, "service.kubernetes.io/topology-mode"}: "remove the deprecated annotation",
	{objectName, "serviceName"}:                          "give the bare name of the headless Service",
	{nodeAffinity, "weight"}:                             "set it to a number from 1 to 100",
	{podAffinity, "weight"}:                              "set it to a number from 1 to 100",
	{podAffinity, "topologyKey"}:                         "name a node label, such as kubernetes.io/hostname",
	{topologySpread, "topologyKey"}:                      "name a node label, such as topology.kubernetes.io/zone",
	{selectorSyntax, "operator"}:                         "use In, NotIn, Exists or DoesNotExist, as the selector allows",
	{selectorSyntax, "values"}:                           "give values to In and NotIn, and none to Exists and DoesNotExist",
	{servicePort, "ports"}:                               "add a port, or make it headless with clusterIP: None",
	{servicePort, "port"}:                                "set it to a number from 1 to 65535",
	{servicePort, "targetPort"}:                          "use the name of a container's port, or a number without quotes",
	{servicePort, "appProtocol"}:                         "use a name such as http or kubernetes.io/h2c",
	{serviceType, "externalName"}:                        "set externalName to a host name, with no scheme or port",
	{serviceType, "loadBalancerSourceRanges"}:            "make it a LoadBalancer, or remove the allow-list and enforce it elsewhere",
}
