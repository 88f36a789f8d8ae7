#!/usr/bin/env bash
# Sends, folds, reports and scrapes with 20, 2,000 and 100,000 workers. Name stores to measure only those.
set -euo pipefail
# shellcheck source=bin/lib/testbed.sh
. "$(dirname "$0")/../bin/lib/testbed.sh"
cd "$ROOT"

cargo build --quiet --release --package queen-monitor-core --example fleet

# The broker's rate limits are shared by all its clients.
use_private_services

"${CARGO_TARGET_DIR:-target}/release/examples/fleet" "$@"
