package apiserver

import (
	"github.com/kascade/kascade/internal/manifest"
	"github.com/kascade/kascade/internal/syncpolicy"
)

// Mode is how a manifest is sent to the server.
type Mode uint8

// The modes.
const (
	// ClientSide is kubectl apply, which asks the server to refuse unknown fields.
	ClientSide Mode = iota
	// ClientSideLenient is client-side apply as Argo CD and Helm do it. The server drops unknown fields, with a warning.
	ClientSideLenient
	// ServerSide is server-side apply.
	ServerSide
)

// ModeOf returns how a deployer such as Argo CD or Flux sends an object. A policy with no Tool stands for kubectl, run by
// hand.
func ModeOf(policy syncpolicy.Policy, object *manifest.Object) Mode {
	isServerSide := policy.ServerSide
	if policy.Tool == syncpolicy.ArgoCD || policy.Tool == "" {
		isServerSide = (isServerSide || syncpolicy.HasSyncOption(object, "ServerSideApply=true")) &&
			!syncpolicy.HasSyncOption(object, "ServerSideApply=false") && !syncpolicy.IsSentWhole(object, policy)
	}
	switch {
	case isServerSide:
		return ServerSide
	case policy.Tool != "":
		return ClientSideLenient
	default:
		return ClientSide
	}
}
