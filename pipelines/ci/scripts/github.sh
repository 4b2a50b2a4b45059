#!/usr/bin/env bash
# Runs one step of action.yml. For example, "github.sh check" runs the function step_check.
set -euo pipefail

source=$(cd "$(dirname "$0")/../../.." && pwd)
# The program, the cache and the results are outside the checkout, so that a pull request cannot
# supply its own files for them.
home=$RUNNER_TEMP/kascade
program=$home/bin/kascade cache=$home/charts out=$home/out
# shellcheck source=pipelines/ci/scripts/check.sh
. "$source/pipelines/ci/scripts/check.sh"
# shellcheck source=pipelines/ci/scripts/comment.sh
. "$source/pipelines/ci/scripts/comment.sh"

# event FILTER prints a value of the event that started the workflow, or nothing.
event() { jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"; }

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

# digest FOLDER prints a checksum of the names and contents of a folder's files.
digest() {
	(cd "$1" && find . -name .git -prune -o -type f -exec sha256sum {} + | LC_ALL=C sort | sha256sum | cut -c 1-32)
}

# fetch_commits FLAG_OR_REVISION... runs git fetch with the action's token, since actions/checkout may
# not have stored one. The first, empty extraheader clears any header that actions/checkout did store.
fetch_commits() {
	local key=http.$GITHUB_SERVER_URL/.extraheader login
	login=$(printf 'x-access-token:%s' "$KASCADE_TOKEN" | base64 | tr -d '\n')
	GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$key GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$key GIT_CONFIG_VALUE_1="Authorization: basic $login" \
		git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

# commit_of REVISION prints the revision's commit, and fetches it if the clone lacks it.
commit_of() {
	local depth=()
	git rev-parse --quiet --verify --end-of-options "$1^{commit}" && return
	if is_shallow; then depth=(--depth=1); fi
	fetch_commits "${depth[@]}" -- origin "${1#origin/}" || fail "the base cannot be fetched; check its name, or check out with fetch-depth: 0"
	git rev-parse --verify 'FETCH_HEAD^{commit}'
}

# pull_request_base HEAD_COMMIT prints the commit to compare the checkout with, so that the plan
# shows only the pull request's own changes.
pull_request_base() {
	local parents target depth=()
	# A shallow clone hides a commit's parents from rev-parse, but not from cat-file.
	mapfile -t parents < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
	if [ "${parents[1]:-}" = "$1" ]; then # This is GitHub's trial merge, which is checked out by default.
		commit_of "${parents[0]}"
		return
	fi
	target=$(event .pull_request.base.sha)
	if is_shallow; then depth=(--unshallow); fi
	fetch_commits "${depth[@]}" -- origin "$target" "$1" || fail "the history cannot be fetched; check out with fetch-depth: 0"
	# On pull_request_target the default checkout is the target branch. Its plan would wrongly say
	# "No changes", so the job fails.
	git merge-base --is-ancestor "$1" HEAD || fail "the checkout does not hold the pull request's last commit; give actions/checkout its ref"
	git merge-base "$target" HEAD
}

step_prepare() {
	rm -rf "$out"
	mkdir -p "$out" "$cache" "$home/bin"
	output build-key "kascade-build-$RUNNER_OS-$RUNNER_ARCH-$(digest "$source")"
}

step_download() {
	local unpacked
	[ -n "$KASCADE_SHA256" ] || fail "archive needs sha256, its line in the checksums file"
	unpacked=$(mktemp -d "$home/archive.XXXXXX")
	curl --fail --silent --show-error --location --output "$unpacked/archive" --url "$KASCADE_ARCHIVE"
	echo "$KASCADE_SHA256  $unpacked/archive" | sha256sum --check --strict
	tar -xzf "$unpacked/archive" -C "$unpacked" --strip-components=1
	mv "$unpacked/kascade" "$program"
}

step_build() { build "$source" "$program"; }

step_base() {
	local base=${KASCADE_BASE:-$(event .merge_group.base_sha)} head
	head=$(event .pull_request.head.sha)
	[ -n "$base$head" ] || return 0
	git rev-parse --git-dir >/dev/null || fail "there is no Git checkout; run actions/checkout first, on a runner or in an image that has git"
	if [ -n "$base" ]; then
		base=$(commit_of "$base")
	else
		base=$(pull_request_base "$head")
	fi
	output base "$base"
}

step_check() {
	local status=0
	check "$(event '(.pull_request | .head.repo.id != .base.repo.id)')" github || status=$?
	if [ -n "$(ls -A "$cache")" ]; then
		output charts-key "kascade-charts-$(digest "$cache")"
	fi
	return "$status"
}

step_report() {
	local number author issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues authorization="Authorization: Bearer $KASCADE_TOKEN"
	write_report "$(event '.pull_request.head.sha // env.GITHUB_SHA')" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
	cat "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
	output file "$out/report.md"
	number=$(event .pull_request.number)
	if ! is_on KASCADE_COMMENT || [ -z "$number" ] || [ -e "$out/plan.skipped" ]; then
		return 0
	fi
	# GitHub answers GET /user for a personal token, but not for a workflow's token. For the latter,
	# the author comes from the settings.
	author=$(api GET "$GITHUB_API_URL/user" 2>/dev/null | jq --raw-output .login) || author=$KASCADE_COMMENT_AUTHOR
	keep_comment "$issues/$number/comments" "$author" PATCH "$issues/comments" ||
		echo "::warning title=kascade::The plan is only in the job's summary. A comment needs pull-requests: write, which a fork's token never has."
}

"step_$1"
