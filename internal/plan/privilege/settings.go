package privilege

import (
	"cmp"
	"slices"

	"github.com/kascade/kascade/internal/kinds"
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/plan/effect"
)

// gainsBySetting returns the rights that an object grants outside RBAC and pod specs, such as a cloud role on a
// ServiceAccount. For a new object, before is nil.
func gainsBySetting(kind manifest.GroupKind, before, after *manifest.Node) []effect.Harm {
	switch {
	case kind == kinds.ServiceAccount:
		return cloudRoles(before, after)
	case kind == kinds.Namespace:
		return loweredSecurity(before, after)
	case kind.Group == kinds.FluxKustomization.Group || kind.Group == kinds.FluxRelease.Group:
		if account := before.Get("spec", "serviceAccountName").Text(); account != "" && after.Get("spec", "serviceAccountName").Text() == "" {
			return []effect.Harm{{
				Risk:   effect.Privilege,
				Cause:  "it no longer applies as ServiceAccount " + account + ", so its source gains Flux's own rights, unless Flux has a default account",
				Remedy: "keep spec.serviceAccountName",
			}}
		}
	}
	return nil
}

// cloudIdentities are the annotations by which a service account's pods act in a cloud.
var cloudIdentities = []struct{ key, words string }{
	{"eks.amazonaws.com/role-arn", "the AWS role"},
	{"iam.gke.io/gcp-service-account", "the Google Cloud account"},
	{"azure.workload.identity/client-id", "the Azure identity"},
}

func cloudRoles(before, after *manifest.Node) (gains []effect.Harm) {
	for _, identity := range cloudIdentities {
		was, is := before.Annotation(identity.key), after.Annotation(identity.key)
		if is != "" && is != was {
			gains = append(gains, effect.Harm{
				Risk: effect.Privilege, Cause: "its pods gain the rights of " + identity.words + " " + is, Remedy: "check what the cloud allows that identity",
			})
		}
	}
	return gains
}

// securityLevels lists the Pod Security levels, the strictest first.
var securityLevels = []string{"restricted", "baseline", "privileged"}

func loweredSecurity(before, after *manifest.Node) []effect.Harm {
	levelOf := func(namespace *manifest.Node) string {
		return cmp.Or(namespace.Label("pod-security.kubernetes.io/enforce"), "privileged")
	}
	was, is := levelOf(before), levelOf(after)
	if rank := slices.Index(securityLevels, was); rank < 0 || slices.Index(securityLevels, is) <= rank {
		return nil
	}
	return []effect.Harm{{
		Risk:   effect.Privilege,
		Cause:  "its Pod Security level falls from " + was + " to " + is + ", so any pod in it may ask for more of its node",
		Remedy: "move the pods that need more to a namespace of their own",
	}}
}
