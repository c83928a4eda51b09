#!/bin/sh
# Serves the page, with an engine of its own for each tab. Usage: serve.sh [PORT]
# MORIARTY names the engine; without it, this checkout is built.
set -eu
here=$(dirname "$0")
root=$here/../../..
port=${1:-8080}

if ! command -v websocketd >/dev/null; then
    echo "error: websocketd is missing; on Debian, run: sudo apt install websocketd" >&2
    exit 1
fi
if [ -z "${MORIARTY:-}" ]; then
    cargo build --release --manifest-path "$root/Cargo.toml"
    MORIARTY=${CARGO_TARGET_DIR:-$root/target}/release/moriarty
fi

echo "Open http://127.0.0.1:$port/ and end with Ctrl-C."
# The origins are named, since --sameorigin would admit any site whose name is made to point here.
exec websocketd --address=127.0.0.1 --port="$port" \
    --origin="http://127.0.0.1:$port,http://localhost:$port" \
    --passenv=HOME,XDG_DATA_HOME,MORIARTY_TABLES --loglevel=error \
    --staticdir="$here/page" "$MORIARTY"
