#!/usr/bin/env bash
# The history at 10 million rows, on SQLite and PostgreSQL. HISTORY_ROWS sets another size; name databases to measure
# only those, or `mariadb`.
set -euo pipefail
# shellcheck source=bin/lib/testbed.sh
. "$(dirname "$0")/../bin/lib/testbed.sh"
cd "$ROOT"

cargo build --quiet --release --package queen-monitor-core --example history
use_services
"${CARGO_TARGET_DIR:-target}/release/examples/history" "$@"
