#!/usr/bin/env bash
# This is the job of gitlab-template.yaml. The template runs it from an unpacked release archive, or
# from a checkout of kascade's source.
# shellcheck disable=SC2317 # The functions that the trap calls are not dead code.
set -euo pipefail

source=$(cd "$(dirname "$0")/../../.." && pwd)
cache=$PWD/.kascade-cache out=$(mktemp -d) program=$source/kascade
# shellcheck source=pipelines/ci/scripts/check.sh
. "$source/pipelines/ci/scripts/check.sh"
# shellcheck source=pipelines/ci/scripts/comment.sh
. "$source/pipelines/ci/scripts/comment.sh"

# The programs that this script starts do not inherit the token.
token=${KASCADE_GITLAB_TOKEN:-}
unset KASCADE_GITLAB_TOKEN

# In a merged results pipeline, the checkout includes the target branch, and GitLab sets
# CI_MERGE_REQUEST_TARGET_BRANCH_SHA. Any other pipeline checks out the source branch alone, so the
# base is the commit at which the branches parted.
KASCADE_BASE=${KASCADE_BASE:-${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}}

comment() {
	local author notes=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
	local authorization="PRIVATE-TOKEN: $token"
	if ! command -v jq >/dev/null; then
		{ apt-get update -qq && apt-get install -y -qq jq; } >/dev/null || return 1
	fi
	author=$(api GET "$CI_API_V4_URL/user" | jq --raw-output .username) || return 1
	keep_comment "$notes" "$author" PUT "$notes"
}

# report runs however the job ends, so that the comment never shows the plan of an earlier commit.
report() {
	write_report "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" "$CI_JOB_URL"
	cp --remove-destination "$out/report.md" kascade-plan.md
	[ ! -s "$out/lint.xml" ] || cp --remove-destination "$out/lint.xml" kascade-lint.xml
	if ! is_on KASCADE_COMMENT || [ -z "${CI_MERGE_REQUEST_IID:-}" ] || [ -e "$out/plan.skipped" ]; then
		return 0
	elif [ -z "$token" ]; then
		echo "note: the plan is only in the job's artifacts; for a comment, set KASCADE_GITLAB_TOKEN"
	else
		comment || echo "warning: the plan is only in the job's artifacts; a comment needs jq, and a token with the api scope" >&2
	fi
}
trap report EXIT

mkdir -p "$cache"
echo '*' >"$cache/.gitignore"
if [ -z "${KASCADE_ARCHIVE:-}" ]; then
	program=$cache/bin/$(uname -m)-$(git -C "$source" rev-parse HEAD)
	if [ ! -x "$program" ]; then
		rm -rf "${cache:?}/bin"
		build "$source" "$program"
	fi
fi

is_fork=false status=0
[ "${CI_MERGE_REQUEST_SOURCE_PROJECT_ID:-}" = "${CI_MERGE_REQUEST_PROJECT_ID:-}" ] || is_fork=true
check "$is_fork" text || status=$?
if is_on KASCADE_LINT; then
	run_lint junit >"$out/lint.xml" 2>/dev/null || true # check has already given lint's exit code and messages.
fi
exit "$status"
