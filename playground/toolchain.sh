# shellcheck shell=bash
# Finds or installs a Rust that can build for the browser, and defines `wasm_cargo`. Source it in this folder.

target=wasm32-unknown-unknown
root=$(cd .. && pwd)
tools=$root/target/playground
rust_path=$PATH

has_target() {
  [[ -d $(PATH=$rust_path rustc --print target-libdir --target $target) ]]
}

[[ -x $tools/rust/bin/cargo ]] && rust_path=$tools/rust/bin:$PATH
if ! has_target && ! rustup target add $target; then
  if ! command -v micromamba >/dev/null; then
    echo "Rust has no $target target. Add it, or install micromamba so that it can come from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge rust=1.96 rust-std-$target=1.96
  rust_path=$tools/rust/bin:$PATH
fi

# Runs a cargo command on the binding. The stack is that of a native main thread, for which the language's limits on
# nesting were set. Paths in panic messages are cut, since the page is published.
wasm_cargo() {
  local flags=(
    -Clink-arg=-zstack-size=8388608
    "--remap-path-prefix=$root=gridspec"
    "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
  )
  PATH=$rust_path CARGO_TARGET_DIR=$tools/cargo CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo "$1" --manifest-path binding/Cargo.toml --target $target "${@:2}"
}
