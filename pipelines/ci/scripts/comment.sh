# shellcheck shell=bash
# These functions keep one comment on a pull request up to date. The APIs of GitHub and GitLab differ
# only in the arguments that are passed here. The script that sources this file must set two variables:
# $out is the folder that holds report.md, and $authorization is the HTTP header that holds the token.
# shellcheck disable=SC2154

# api METHOD URL [CURL_FLAG...] prints the response. The token stays off the command line, which other users can see.
api() {
	curl --fail --silent --show-error --max-time 60 --header @<(echo "$authorization") --request "$1" --url "$2" "${@:3}"
}

# find_comment LIST_URL AUTHOR prints the ID of the author's comment that starts with the report's
# first line. It prints an empty line if there is no such comment.
find_comment() {
	local page comments id
	for ((page = 1; ; page++)); do
		comments=$(api GET "$1?per_page=100&page=$page") || return 1
		id=$(jq --arg author "$2" --arg marker "$(head -n 1 "$out/report.md")" \
			'first(.[] | select((.user.login // .author.username) == $author and (.body // "" | startswith($marker))) | .id)' \
			<<<"$comments") || return 1
		if [ -n "$id" ] || [ "$(jq length <<<"$comments")" != 100 ]; then
			echo "$id"
			return 0
		fi
	done
}

# keep_comment LIST_URL AUTHOR EDIT_METHOD EDIT_URL posts the report as a comment, or updates the comment
# of an earlier run. It posts nothing if it cannot list the comments, since it might then add a duplicate.
keep_comment() {
	local id method=POST url=$1
	id=$(find_comment "$1" "$2") || return 1
	if [ -n "$id" ]; then
		method=$3 url=$4/$id
	fi
	jq --raw-input --slurp '{body: .}' "$out/report.md" |
		api "$method" "$url" --header 'Content-Type: application/json' --data-binary @- --output /dev/null
}
