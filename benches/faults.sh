#!/usr/bin/env bash
# The fault test at full length: 200 workers and 100 kills, on SQLite and then on three replicas. SEED picks the run.
set -euo pipefail
cd "$(dirname "$0")/.."
.ci/postgres cargo test --test server through_100_kills -- --ignored --nocapture
