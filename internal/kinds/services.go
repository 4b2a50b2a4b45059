package kinds

import "github.com/kascade/kascade/internal/manifest"

// RoutesToEndpoints reports whether an object is a Service of any type but ExternalName. That type
// is only a DNS alias, so Kubernetes ignores its selector and its ports.
func RoutesToEndpoints(object *manifest.Object) bool {
	return object.GroupKind() == Service && object.Node().Get("spec", "type").Text() != "ExternalName"
}
