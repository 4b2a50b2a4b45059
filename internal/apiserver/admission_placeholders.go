package apiserver

import (
	"encoding/base64"
	"slices"

	celtypes "github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
)

// sureDenials returns those denials of a ValidatingAdmissionPolicy that hold whatever the placeholders become. It also
// reports whether it has left a denial out. denialsOf runs the policy. others are the objects that the policy reads besides
// the attempt's own, such as its parameters.
//
// If the policy denies an object that has placeholders, it is run again with a CEL error in place of each placeholder. An
// expression that needs such a value then ends in an error. An expression that is still false does not need it.
func (t attempt) sureDenials(
	denialsOf func(object, old runtime.Object) []validating.PolicyDecision, others []runtime.Object,
) (sure []validating.PolicyDecision, someAreDoubtful bool) {
	denials := denialsOf(t.object, t.old)
	if len(denials) == 0 {
		return nil, false
	}
	// An error cannot be put into the other objects. Nor can it be put into the name and labels by which a policy picks the
	// objects that it applies to. A placeholder in any of these makes every denial doubtful.
	h := hider{hasPlaceholder: t.hasPlaceholder}
	for _, other := range others {
		h.hideIn(other)
	}
	metadata, _ := meta.Accessor(t.object) // Every kind with a strategy has metadata.
	h.hide(metadata.GetName())
	for _, value := range metadata.GetLabels() {
		h.hide(value)
	}
	if t.isInvalid || h.found {
		return nil, true
	}
	object, old := h.hideIn(t.object), h.hideIn(t.old)
	if !h.found {
		return denials, false
	}
	sure = slices.DeleteFunc(denialsOf(object, old), func(d validating.PolicyDecision) bool { return d.Evaluation == validating.EvalError })
	return sure, len(sure) < len(denials)
}

// hider makes copies of values, with a CEL error in place of each text that has a placeholder.
type hider struct {
	hasPlaceholder func(text string) bool
	// found is set once a placeholder has been replaced.
	found bool
}

func (h *hider) hideIn(object runtime.Object) runtime.Object {
	if object == nil {
		return nil
	}
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // The object was decoded from JSON, so it converts.
	hidden, _ := h.hide(content).(map[string]any)
	return &unstructured.Unstructured{Object: hidden}
}

func (h *hider) hide(value any) any {
	switch v := value.(type) {
	case string:
		// The server has moved a Secret's stringData into data, where a placeholder is in base64.
		if decoded, err := base64.StdEncoding.DecodeString(v); h.hasPlaceholder(v) || err == nil && h.hasPlaceholder(string(decoded)) {
			return h.unknown()
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = h.hide(item)
			// CEL's "in" operator passes over an item that is an error, so the whole list must become an error.
			if _, isHidden := items[i].(*celtypes.Err); isHidden {
				return items[i]
			}
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			if h.hasPlaceholder(key) {
				return h.unknown()
			}
			entries[key] = h.hide(entry)
		}
		return entries
	}
	return value
}

func (h *hider) unknown() any {
	h.found = true
	return celtypes.NewErr("the value is a placeholder")
}
