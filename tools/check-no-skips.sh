#!/usr/bin/env bash
# Usage: check-no-skips.sh GO_JSON PYTEST_XML... Fails if one of the reports that `make test` leaves
# is missing, or has a skipped test.
set -euo pipefail

fail() {
  echo "$*" >&2
  exit 1
}

for report; do
  [[ -s $report ]] || fail "there is no $report; run \`make toolchain pytorch\`, then \`make test\`"
done

# A package with no tests is skipped too, but its line names no test.
if grep '"Action":"skip".*"Test":' "$1" >&2; then
  fail "those Go tests were skipped"
fi
for report in "${@:2}"; do
  grep -q ' skipped="0"' "$report" || fail "a Python test was skipped; see $report"
done
echo "no test was skipped"
