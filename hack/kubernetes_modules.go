//go:build never

// Package hack keeps some of Kubernetes' modules in go.mod. k8s.io/kubernetes requires its sibling modules at
// v0.0.0, which does not exist. `go list -m all` therefore fails unless our go.mod requires each sibling at a
// real version. `go mod tidy` would drop a sibling that nothing imports, so this file imports them. The build
// tag keeps the file out of every build, but `go mod tidy` still reads it.
package hack

import (
	_ "k8s.io/cli-runtime"
	_ "k8s.io/cloud-provider/api"
	_ "k8s.io/cluster-bootstrap"
	_ "k8s.io/code-generator/pkg/util"
	_ "k8s.io/cri-api"
	_ "k8s.io/cri-streaming"
	_ "k8s.io/csi-translation-lib"
	_ "k8s.io/externaljwt/apis/v1"
	_ "k8s.io/kms"
	_ "k8s.io/kube-controller-manager"
	_ "k8s.io/kube-proxy"
	_ "k8s.io/kubectl"
	_ "k8s.io/metrics"
	_ "k8s.io/mount-utils"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
)
