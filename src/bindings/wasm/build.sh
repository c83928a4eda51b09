#!/bin/sh
# Builds target/web: the engine for browsers and Node, as a static site and as an npm package.
# WASM_OPT names Binaryen's wasm-opt; without it, npm fetches one.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
triple=wasm32-unknown-unknown
binaryen=binaryen@132.0.0

is_ready=true
missing() {
    echo "error: $1 is missing; $2" >&2
    is_ready=false
}
has() { command -v "$1" >/dev/null; }

if ! has cargo || ! has "${RUSTC:-rustc}"; then
    missing Rust "install it from https://rustup.rs/"
elif [ ! -d "$("${RUSTC:-rustc}" --print target-libdir --target $triple)" ]; then
    missing "Rust's target $triple" "run: rustup target add $triple"
fi
if [ -n "${WASM_OPT:-}" ]; then
    has "$WASM_OPT" || missing "$WASM_OPT" "install Binaryen, or unset WASM_OPT"
elif ! has npm; then
    missing npm "install Node.js 20.16 or later, or set WASM_OPT to Binaryen's wasm-opt"
fi
$is_ready || exit 1

wasm_opt() {
    if [ -n "${WASM_OPT:-}" ]; then
        "$WASM_OPT" "$@"
    else
        npm exec --yes --prefer-offline --package $binaryen -- wasm-opt "$@"
    fi
}

mkdir -p "${CARGO_TARGET_DIR:=$root/target}"
target=$(cd "$CARGO_TARGET_DIR" && pwd)
# The folder is filled under another name, so that a failed build leaves the last one whole.
draft=$target/web.unfinished
rm -rf "$draft"
mkdir "$draft"

# Hot code is written in lanes, which the loop vectoriser would only shuffle.
# The stack is that of a native search thread, with room for the session above it.
RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+simd128 -C no-vectorize-loops -C link-arg=-zstack-size=$((6 << 20))" \
    cargo build --locked --manifest-path "$here/Cargo.toml" --profile wasm --target $triple --target-dir "$target"

# Asyncify lets three imports wait for the event loop, and slows down each function that might reach them.
# Any that can panic seems to, through the panic hook, so the functions that start a panic are ruled out.
# So is the search near the leaves, which never yields.
wasm_opt "$target/$triple/wasm/moriarty_wasm.wasm" --output "$draft/moriarty.wasm" \
    --asyncify --pass-arg=asyncify-imports@host.fetch,host.yield_now,host.wait_for_input \
    --pass-arg='asyncify-removelist@*panicking*,*rust_begin_unwind*,*handle_alloc_error*,*search_without_yielding*' \
    --optimize-level 1 --strip-debug --strip-producers

page=$root/spec/examples/gui/page
cp "$here"/js/* "$page"/* "$root"/LICENSE-* "$draft"
mkdir "$draft/data"
find "$root/src/morris" \( -name '*.net' -o -name '*.book' \) -exec cp {} "$draft/data" \;
sed 's/<html /<html data-worker="moriarty.js" /' "$page/index.html" >"$draft/index.html"

rm -rf "$target/web"
mv "$draft" "$target/web"
echo "Built $target/web"
