# These rules install the pinned programs. Each variable below names a stamp file, such as
# stamps/flux@2.8.8, which exists once that version is installed. make never compares file times
# here, so any number of clones can share one TOOLS folder.

STAMPS := $(TOOLS)/stamps

# For a program that is built from a module under e2e/tools, the version is a checksum of that
# module's go.mod and Go files.
go-stamp = $(STAMPS)/$(1)@$(firstword $(shell cat e2e/tools/$(1)/go.mod $(wildcard e2e/tools/$(1)/*.go) | cksum))

KPT           := $(call go-stamp,kpt)
KUSTOMIZE     := $(call go-stamp,kustomize)
KUBECONFORM   := $(call go-stamp,kubeconform)
ETCD          := $(STAMPS)/etcd@3.4
KUBE_SERVER   := $(STAMPS)/kubernetes-server@1.34.3
KUBECTL       := $(STAMPS)/kubernetes-client@1.34
HELM          := $(STAMPS)/kubernetes-helm@4.2
HELM3         := $(STAMPS)/helm3@3.19
# e2e/internal/argocd pins the install manifests at the same version.
ARGOCD        := $(STAMPS)/argocd-cli@3.4.3
FLUX          := $(STAMPS)/flux@2.8.8
REDIS         := $(STAMPS)/redis-server@8
YQ            := $(STAMPS)/go-yq@4.53
ACTIONLINT    := $(STAMPS)/actionlint@1.7
GOLANGCI_LINT := $(STAMPS)/golangci-lint@2.12

HOST_TOOLS    := $(KPT) $(KUSTOMIZE)
CLUSTER_TOOLS := $(ETCD) $(KUBE_SERVER) $(KUBECTL) $(HELM) $(HELM3) $(ARGOCD) $(FLUX) $(REDIS) $(ACTIONLINT)
CONDA_TOOLS   := $(CLUSTER_TOOLS) $(YQ) $(GOLANGCI_LINT)
ALL_TOOLS     := $(HOST_TOOLS) $(KUBECONFORM) $(CONDA_TOOLS)

$(KPT):           GO_PACKAGE := .
$(KUSTOMIZE):     GO_PACKAGE := sigs.k8s.io/kustomize/kustomize/v5
$(KUBECONFORM):   GO_PACKAGE := github.com/yannh/kubeconform/cmd/kubeconform
$(ETCD):          PROGRAMS := etcd
$(KUBE_SERVER):   PROGRAMS := kube-apiserver kube-controller-manager kube-scheduler
$(KUBECTL):       PROGRAMS := kubectl
$(HELM):          PROGRAMS := helm
$(HELM3):         PROGRAMS := helm:helm3
$(HELM3):         CONDA_PACKAGE := kubernetes-helm
$(ARGOCD):        PROGRAMS := argocd
$(FLUX):          PROGRAMS := flux
$(REDIS):         PROGRAMS := redis-server
$(YQ):            PROGRAMS := yq
$(ACTIONLINT):    PROGRAMS := actionlint
$(GOLANGCI_LINT): PROGRAMS := golangci-lint

tool-name    = $(word 1,$(subst @, ,$(@F)))
tool-version = $(word 2,$(subst @, ,$(@F)))
# This removes the stamp of any other version, since that version's program has just been overwritten.
stamp = mkdir -p $(@D) && rm -f $(@D)/$(tool-name)@* && touch $@

$(HOST_TOOLS) $(KUBECONFORM):
	cd e2e/tools/$(tool-name) && go build -o "$$KASCADE_TOOLS/bin/$(tool-name)" $(GO_PACKAGE)
	@$(stamp)

$(CONDA_TOOLS):
	hack/install-tool.sh "$$KASCADE_TOOLS" $(or $(CONDA_PACKAGE),$(tool-name)) $(tool-version) $(PROGRAMS)
	@$(stamp)
