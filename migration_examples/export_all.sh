#!/usr/bin/env bash
# Writes each example's port/ again.
set -euo pipefail
for script in "$(dirname "$0")"/*/tf1.py; do
  rm -rf "${script%/*}/port"
  tf1compat export -o "${script%/*}/port" "$script"
done
