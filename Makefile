.PHONY: run test test-browser test-manual test-windows check-macos bench wasm wheel vscode

# Plays the shooter, or another cart: make run CART=flappy
CART ?= shooter

run:
	@sh .ci/packages run
	cargo run --release --locked -- run "$(CART)"

test:
	@sh .ci/packages test
	cargo test --locked

test-browser:
	sh .ci/browser

# Runs the manual's slow listings, or one of them: make test-manual LISTING=wheel
test-manual:
	sh .ci/manual $(LISTING)

test-windows:
	sh .ci/windows

check-macos:
	sh .ci/macos

# Runs every benchmark, or one section: make bench SECTION=draw
bench:
	sh .ci/bench $(SECTION)

# Refreshes the committed wasm that exported pages run.
wasm:
	sh src/platform/web/build.sh

# Builds a Python wheel in dist/.
wheel:
	sh .ci/notices
	maturin build --release --out dist

# Packs the extension for VS Code as target/egao.vsix.
vscode:
	npm ci --prefix src/vscode --ignore-scripts --no-audit --no-fund
	mkdir -p target
	cd src/vscode && npx vsce package --allow-missing-repository --skip-license --out ../../target/egao.vsix
