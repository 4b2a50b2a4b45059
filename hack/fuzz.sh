#!/bin/sh
# Usage: fuzz.sh DURATION
#
# Runs every fuzz test of the module in turn, as `go test -fuzz` takes only one.
set -eu

listing=$(go test -list '^Fuzz' ./...) || {
	echo "$listing" >&2
	exit 1
}
# go test -list prints the names of a package's tests, and then a line "ok PACKAGE". awk turns that
# into a line "PACKAGE NAME" for each test.
targets=$(echo "$listing" | awk '
	/^Fuzz/    { names[count++] = $1 }
	$1 == "ok" { for (i = 0; i < count; i++) print $2, names[i]; count = 0 }')
if [ -z "$targets" ]; then
	echo "error: found no fuzz tests" >&2
	exit 1
fi

echo "$targets" | while read -r package name; do
	echo "$package: $name"
	go test -run '^$' -fuzz "^$name\$" -fuzztime "$1" "$package" </dev/null
done
