#!/usr/bin/env bash
# Regenerates the files in which the tests record the released commit's behaviour: the Go code in internal/compat
# that calls its API, and e2e/compat/testdata/released. This script needs that commit in the clone's history, but the
# tests do not. Given an absolute path as its argument, the script only builds the released program at that path.
set -euo pipefail
cd "$(dirname "$0")/.."

commit=$(sed -n 's/^const releasedCommit = "\(.*\)"$/\1/p' e2e/compat/released_test.go)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet --shared --no-checkout . "$work/source"
git -C "$work/source" checkout --quiet --detach "$commit"
go build -C "$work/source" -buildvcs=true -o "${1:-$work/kascade}" ./cmd/kascade
[ $# -eq 0 ] || exit 0

go run ./internal/compat/gencaller "$work/source" internal/compat
go test -C e2e -count=1 ./compat -released "$work/kascade"
