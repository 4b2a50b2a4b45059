#!/bin/sh
# Usage: images.sh build|push
#
# Builds or pushes an image for the whole program and one for each function. Run it
# through make, which compiles the programs and sets the variables of release.mk.
set -eu

# This turns off the layer cache. In podman 4.3 that cache ignores build arguments, so every
# function would get the same image.
export BUILDAH_LAYERS=false

fail() {
	echo "error: $*" >&2
	exit 1
}

find_engine() {
	for candidate in ${ENGINE:-podman docker}; do
		if "$candidate" info >/dev/null 2>&1; then
			echo "$candidate"
			return
		fi
	done
	fail "no container engine works (tried: ${ENGINE:-podman docker}); install podman (on Debian, apt-get install podman runc) or start docker"
}

# lay_out PROGRAM ARCH writes the files of an image to dist/rootfs. It sets every mode itself, since
# the image's user owns none of the files and must still be able to read them.
lay_out() {
	program=$1 arch=$2
	root=dist/rootfs/$program/$arch
	rm -rf "$root"
	notices=$root/usr/share/doc/kascade
	install -d -m 755 "$root" "$root/etc" "$root/usr" "$root/usr/local" "$root/usr/local/bin" \
		"$root/usr/share" "$root/usr/share/doc" "$notices"
	install -m 755 "$DIST/linux_$arch/$program" "$root/usr/local/bin/kascade"
	install -m 644 LICENSE "$root/"
	install -m 644 "$DIST/linux_$arch/$program.licenses.txt" "$DIST/linux_$arch/$program.cdx.json" "$notices/"
	# kpt and kustomize run a function as the user named nobody. Argo CD runs a sidecar as user 999.
	printf '%s\n' 'nobody:x:65534:65534::/:' 'argocd:x:999:999::/home/argocd:' >"$root/etc/passwd"
	chmod 644 "$root/etc/passwd"
}

# program_of FUNCTION prints the program that goes into a function's image; "" stands for the image
# of kascade itself. kascade-fn has no linter. The function "pipeline" needs the linter too, since
# manifest-linter may be one of its steps.
program_of() {
	case $1 in
	"" | manifest-linter | pipeline) echo kascade ;;
	*) echo kascade-fn ;;
	esac
}

build() {
	image=$1 function=$2 description=$3
	for arch in $ARCHES; do
		"$engine" build --quiet --platform "linux/$arch" --tag "$image-$arch" \
			--build-arg "TARGETARCH=$arch" --build-arg "VERSION=$VERSION" --build-arg "REVISION=$revision" \
			--build-arg "PROGRAM=$(program_of "$function")" --build-arg "FUNCTION=$function" \
			--build-arg "DESCRIPTION=$description" . >/dev/null
		# A local tag can name only one architecture's image. The tag with no suffix goes to the
		# image for this machine.
		if [ "$arch" = "$HOST_ARCH" ]; then
			"$engine" tag "$image-$arch" "$image"
		fi
	done
	echo "built $image ($ARCHES)"
}

push_with_podman() {
	list=$1-list
	"$engine" manifest rm "$list" >/dev/null 2>&1 || true
	"$engine" manifest create "$list" >/dev/null
	for arch in $ARCHES; do
		"$engine" manifest add "$list" "containers-storage:$1-$arch" >/dev/null
	done
	"$engine" manifest push --quiet --all --rm ${INSECURE:+--tls-verify=false} "$list" "docker://$1" >/dev/null
}

# docker can put only pushed images into a manifest list, so each architecture's image is pushed first.
push_with_docker() {
	"$engine" manifest rm "$1" >/dev/null 2>&1 || true
	for arch in $ARCHES; do
		"$engine" push --quiet "$1-$arch" >/dev/null
		"$engine" manifest create --amend ${INSECURE:+--insecure} "$1" "$1-$arch" >/dev/null
	done
	"$engine" manifest push --purge ${INSECURE:+--insecure} "$1" >/dev/null
}

push() {
	case $("$engine" --version) in
	Docker*) push_with_docker "$1" ;;
	*) push_with_podman "$1" ;;
	esac
	echo "pushed $1 ($ARCHES)"
}

action=$1
engine=$(find_engine)
functions=$(bin/kascade fn --list)
revision=$(git rev-parse HEAD 2>/dev/null || true)

if [ "$action" = build ]; then
	for arch in $ARCHES; do
		lay_out kascade "$arch"
		lay_out kascade-fn "$arch"
	done
fi
"$action" "$REGISTRY/kascade/kascade:$VERSION" "" "Carry a parent's intent down to its children in Kubernetes manifests"
echo "$functions" | while read -r name summary; do
	"$action" "$REGISTRY/kascade/$name:$VERSION" "$name" "$summary" </dev/null
done
