package kinds

import "github.com/kascade/kascade/internal/manifest"

// Form is the syntax of a selector.
type Form uint8

// The forms of selector.
const (
	// LabelSelector has matchLabels and matchExpressions.
	LabelSelector Form = iota
	// LabelMap is a bare map of labels, as in a Service.
	LabelMap
	// NodeTerm has matchExpressions and matchFields, with more operators.
	NodeTerm
	// EitherForm is for a SelectorPlace that may hold a LabelSelector or a LabelMap. A Selector never has this form, since
	// [FormOf] decides between the two.
	EitherForm
)

// Role is what a selector is for.
type Role uint8

// The roles of selectors.
const (
	// Owner is the selector by which an object finds what its first template makes, such as a Deployment's pods or a
	// MachineSet's Machines.
	Owner Role = iota
	// Client selects pods in the object's own namespace, as a Service, a PodDisruptionBudget and a NetworkPolicy do.
	Client
	// Peer selects pods that may be in any namespace, as a NetworkPolicy's rules and a PodMonitor do.
	Peer
	// Affinity, AntiAffinity and Spread select the other pods that decide where a pod is scheduled.
	Affinity
	AntiAffinity
	Spread
	// Nodes and Namespaces select objects of those two kinds, whose labels do not come from any template.
	Nodes
	Namespaces
	// Services selects the Services whose pods a monitor scrapes.
	Services
	// Other selects something else, such as volumes or roles.
	Other
)

// Selector is a label selector that an object has.
type Selector struct {
	Field manifest.Field
	Form  Form
	Role  Role
	// Preferred is set for a scheduling term that is preferred, and not required.
	Preferred bool
}

// SelectsPods reports whether the selector is matched against labels that templates give.
func (s Selector) SelectsPods() bool { return s.Role <= Spread }

// SelectorPlace says where a kind keeps a selector.
type SelectorPlace struct {
	Path      string
	Form      Form
	Role      Role
	Preferred bool
}

var (
	ownSelector = []SelectorPlace{{Path: "spec.selector", Role: Owner}}
	ownLabelMap = []SelectorPlace{{Path: "spec.selector", Form: LabelMap, Role: Owner}}
)

const (
	required  = ".requiredDuringSchedulingIgnoredDuringExecution"
	preferred = ".preferredDuringSchedulingIgnoredDuringExecution[]"
)

// schedulingPlaces are the selectors in a pod spec. Their paths start at the pod spec.
var schedulingPlaces = []SelectorPlace{
	{Path: "nodeSelector", Form: LabelMap, Role: Nodes},
	{Path: "affinity.nodeAffinity" + required + ".nodeSelectorTerms[]", Form: NodeTerm, Role: Nodes},
	{Path: "affinity.nodeAffinity" + preferred + ".preference", Form: NodeTerm, Role: Nodes, Preferred: true},
	{Path: "affinity.podAffinity" + required + "[].labelSelector", Role: Affinity},
	{Path: "affinity.podAffinity" + required + "[].namespaceSelector", Role: Namespaces},
	{Path: "affinity.podAffinity" + preferred + ".podAffinityTerm.labelSelector", Role: Affinity, Preferred: true},
	{Path: "affinity.podAffinity" + preferred + ".podAffinityTerm.namespaceSelector", Role: Namespaces, Preferred: true},
	{Path: "affinity.podAntiAffinity" + required + "[].labelSelector", Role: AntiAffinity},
	{Path: "affinity.podAntiAffinity" + required + "[].namespaceSelector", Role: Namespaces},
	{Path: "affinity.podAntiAffinity" + preferred + ".podAffinityTerm.labelSelector", Role: AntiAffinity, Preferred: true},
	{Path: "affinity.podAntiAffinity" + preferred + ".podAffinityTerm.namespaceSelector", Role: Namespaces, Preferred: true},
	{Path: "topologySpreadConstraints[].labelSelector", Role: Spread},
}

// OwnSelectors returns the selectors that an object has outside its pod specs.
func (t Table) OwnSelectors(object *manifest.Object) []Selector {
	return findSelectors(object.Root(), t.Of(object.GroupKind()).Selectors)
}

// SchedulingSelectors returns the selectors of a pod spec: node selectors, affinity terms and topology spread.
func SchedulingSelectors(podSpec manifest.Field) []Selector {
	return findSelectors(podSpec, schedulingPlaces)
}

// Selectors returns all of an object's selectors.
func (t Table) Selectors(object *manifest.Object) []Selector {
	selectors := t.OwnSelectors(object)
	for _, pods := range t.PodTemplates(object) {
		selectors = append(selectors, SchedulingSelectors(pods.Spec)...)
	}
	return selectors
}

func findSelectors(from manifest.Field, places []SelectorPlace) []Selector {
	var selectors []Selector
	for _, place := range places {
		for _, field := range from.All(place.Path) {
			if !field.Exists() {
				continue
			}
			form := place.Form
			if form == EitherForm {
				form = FormOf(field.Node())
			}
			selectors = append(selectors, Selector{Field: field, Form: form, Role: place.Role, Preferred: place.Preferred})
		}
	}
	return selectors
}

// FormOf tells a LabelSelector from a LabelMap by its shape.
func FormOf(selector *manifest.Node) Form {
	for key, value := range selector.Entries() {
		if key == "matchLabels" || key == "matchExpressions" || !value.IsScalar() {
			return LabelSelector
		}
	}
	return LabelMap
}
