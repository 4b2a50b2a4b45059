# These targets build the images and the release archives. docs/install.md explains the variables.

REGISTRY      ?= localhost
ARCHES        ?= amd64 arm64
PLATFORMS     ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
# -trimpath keeps the builder's folders out of a release.
RELEASE_FLAGS ?= -trimpath
DIST          ?= dist

IMAGES_SH = REGISTRY='$(REGISTRY)' VERSION='$(VERSION)' ARCHES='$(ARCHES)' ENGINE='$(ENGINE)' INSECURE='$(INSECURE)' \
	DIST='$(DIST)' HOST_ARCH=$$(go env GOHOSTARCH) hack/images.sh
PROGRAM_PACKAGES := ./cmd/kascade ./cmd/kascade-fn
ARCHIVED := LICENSE $(wildcard README.md examples/README.md functions/*/README.md) docs pipelines schemas

.PHONY: images push dist always

images: build $(ARCHES:%=compile-linux_%) ## Build an image for each function, and one for the whole program
	@$(IMAGES_SH) build

push: images ## Push the images to REGISTRY, each as one tag for all ARCHES
	@$(IMAGES_SH) push

dist: $(PLATFORMS:%=compile-%) ## Write an archive for each of PLATFORMS, and checksums, into DIST
	go run ./hack/archive -dir $(DIST) -version '$(VERSION)' -platforms '$(PLATFORMS)' $(ARCHIVED)

# This rule always runs, and leaves it to Go to tell whether the programs are up to date.
compile-%: always
	GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) \
		go build $(RELEASE_FLAGS) -ldflags '-s -w $(LDFLAGS)' -o $(DIST)/$*/ $(PROGRAM_PACKAGES)
	go run ./hack/notices -dir $(DIST)/$* -version '$(VERSION)' -platform $* $(PROGRAM_PACKAGES)

ifneq ($(and $(filter push,$(MAKECMDGOALS)),$(filter localhost,$(REGISTRY))),)
$(error localhost is not a registry; name one, as in: make push REGISTRY=registry.example.com/platform)
endif
