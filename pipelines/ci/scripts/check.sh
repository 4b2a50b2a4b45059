# shellcheck shell=bash
# These functions fetch, lint and plan, in the same way on GitHub and GitLab. Settings come from the
# KASCADE_ variables. The script that sources this file must set three variables: $program is the path of
# kascade, $cache is the folder for fetched charts and bases, and $out is an empty folder for the results.
# shellcheck disable=SC2154

fail() {
	echo "error: $*" >&2
	exit 2
}

# is_on NAME succeeds if the variable NAME is "true", empty or unset, and fails if it is "false".
# Any other value ends the job, so that a misspelt value cannot turn a check off.
is_on() {
	case ${!1:-true} in
	true) return 0 ;;
	false) return 1 ;;
	*) fail "$1 must be true or false" ;;
	esac
}

# build SOURCE FILE compiles the program.
build() {
	CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto go build -C "$1" -trimpath -buildvcs=false -o "$2" ./cmd/kascade
}

# split_words TEXT splits the text at white space into the array $words. Nothing in the text is expanded.
split_words() {
	read -r -d '' -a words <<<"$1" || true # With no delimiter, read always reports the end of its input.
}

# kascade COMMAND FLAG... runs the program on the user's paths, with the flags that all commands share.
kascade() {
	local paths=() path
	while read -r path; do
		[ -z "$path" ] || paths+=("$path")
	done <<<"${KASCADE_PATH:-.}"
	"$program" "$1" "--cache=$cache" ${KASCADE_BASE:+"--base=$KASCADE_BASE"} ${KASCADE_CONFIG:+"--config=$KASCADE_CONFIG"} \
		"${@:2}" -- "${paths[@]}"
}

# run_fetch IS_FORK fills the cache. It succeeds even if something cannot be fetched, since lint and
# plan report what is missing.
run_fetch() {
	local hosts=${KASCADE_ALLOW_HOSTS:-} words status=0
	split_words "${hosts//,/ }"
	if [ -n "$hosts" ] && [ ${#words[@]} = 0 ]; then
		fail "KASCADE_ALLOW_HOSTS names no host; name one, or set KASCADE_FETCH to false"
	fi
	case ${KASCADE_FETCH:-auto} in
	true) ;;
	false) return 0 ;;
	auto)
		if [ "$1" = true ] && [ -z "$hosts" ]; then
			echo "note: nothing is fetched for a fork, unless you list the hosts that are allowed"
			return 0
		fi
		;;
	*) fail "KASCADE_FETCH must be true, false or auto" ;;
	esac
	kascade fetch "${words[@]/#/--allow-host=}" || status=$?
	[ "$status" = 1 ] || return "$status"
}

# run_lint FORMAT prints the findings.
run_lint() {
	local words
	split_words "${KASCADE_LINT_ARGS:-}"
	kascade lint "${words[@]}" "--format=$1"
}

run_plan() {
	local words status=0
	split_words "${KASCADE_PLAN_ARGS:-}"
	kascade plan "${words[@]}" --format=markdown >"$out/plan.md" || status=$?
	if [ "$status" != 0 ] && [ -s "$out/plan.md" ]; then
		echo "error: the plan does not pass; the report of this job says why" >&2
	fi
	return "$status"
}

# check IS_FORK LINT_FORMAT runs fetch, lint and plan, each even if an earlier one fails. It returns
# the highest exit code.
check() {
	local fetched=0 linted=0 planned=0
	run_fetch "$1" || fetched=$?
	if is_on KASCADE_LINT; then
		run_lint "$2" || linted=$?
		echo "$linted" >"$out/lint.status"
	fi
	if is_on KASCADE_PLAN && [ -n "${KASCADE_BASE:-}" ]; then
		run_plan || planned=$?
	else
		touch "$out/plan.skipped"
	fi
	return "$(printf '%s\n' "$fetched" "$linted" "$planned" | sort -n | tail -n 1)"
}

# write_report COMMIT LOG_URL writes $out/report.md. The report's first line is a marker, by which a
# later run finds the comment to update.
write_report() {
	local id=${KASCADE_COMMENT_ID:-}
	[[ $id =~ ^[A-Za-z0-9_./-]*$ ]] || fail "KASCADE_COMMENT_ID may hold only letters, digits and _ . / -"
	{
		echo "<!-- kascade plan${id:+: $id} -->"
		if [ -s "$out/plan.md" ]; then
			tail -n +2 "$out/plan.md"
		elif [ -e "$out/plan.skipped" ]; then
			printf '## kascade\n\nThis job makes no plan.\n'
		else
			printf '## kascade plan\n\n**There is no plan**, because of an error. The log names it.\n'
		fi
		if [ -e "$out/lint.status" ]; then
			case $(<"$out/lint.status") in
			0) printf '\nLint passes.\n' ;;
			1) printf '\n**Lint fails.** The log lists its findings.\n' ;;
			*) printf '\n**Lint could not check all of the input.** The log says why.\n' ;;
			esac
		fi
		printf '\nCommit %s%s · [log](%s)\n' "$1" "${id:+ · \`$id\`}" "$2"
	} >"$out/report.md"
}
