#!/bin/sh
# Usage: install-tool.sh TOOLS PACKAGE VERSION PROGRAM[:NAME]...
#
# Installs the programs of one conda-forge package into TOOLS/bin. PROGRAM:NAME installs a program under another
# name, as in helm:helm3. Without micromamba, the script links to programs on PATH that have the same major version.
set -eu

tools=$1 package=$2 version=$3
shift 3
major=${version%%.*}

# has_major_version PROGRAM checks the version of a program from PATH. The name alone is not enough:
# two unrelated programs are called yq, and Helm 3 and Helm 4 run post-renderers differently. A
# build whose version is "(devel)" passes.
has_major_version() {
	{ "$1" --version || "$1" version --client || "$1" version; } 2>/dev/null </dev/null |
		grep -Eq "(^|[^0-9.])$major\.[0-9]+\.[0-9]+|\(devel\)"
}

explain_missing() {
	cat >&2 <<MESSAGE
error: $1 $version is needed, and neither it nor micromamba is on PATH.
Do one of these, then run make again:
  - install micromamba (https://mamba.readthedocs.io), and make will fetch $package from conda-forge;
  - install $1 $version yourself and put it on PATH.
MESSAGE
}

mkdir -p "$tools/bin"

if command -v micromamba >/dev/null; then
	prefix=conda/$package-$version
	micromamba create --yes --quiet --prefix "$tools/$prefix" \
		--override-channels --channel conda-forge "$package=$version"
	for entry; do
		program=${entry%:*}
		if [ ! -x "$tools/$prefix/bin/$program" ]; then
			echo "error: $package $version has no $program on this platform" >&2
			exit 1
		fi
		ln -sf "../$prefix/bin/$program" "$tools/bin/${entry#*:}"
	done
	exit
fi

for entry; do
	program=${entry#*:}
	if ! found=$(command -v "$program") || ! has_major_version "$found"; then
		explain_missing "$program"
		exit 1
	fi
	# TOOLS/bin may itself be on PATH, and a program must not be replaced by a link to itself.
	[ "$found" -ef "$tools/bin/$program" ] || ln -sf "$found" "$tools/bin/$program"
	echo "micromamba is not installed: using $found in place of $package $version" >&2
done
