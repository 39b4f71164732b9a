PORT ?= 8080
KDSCOPE_CORPUS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kdscope-corpus
export KDSCOPE_CORPUS
# A machine with no Rust of its own uses the one in .tools.
export PATH := $(PATH):$(CURDIR)/.tools/conda/bin

WASM := scripts/with-wasm
WASM_TARGET := --target wasm32-unknown-unknown
PYTHON_TOOLS := $(CURDIR)/.tools/python-lint/bin
LINT_PYTHON := $(PYTHON_TOOLS)/ruff check && $(PYTHON_TOOLS)/ruff format --check && $(PYTHON_TOOLS)/mypy .

.PHONY: serve site draft dist test lint conformance opcodes bench

serve:
	scripts/setup wasm
	$(WASM) trunk serve --port $(PORT)

site:
	scripts/setup wasm
	$(WASM) trunk build

# The site without optimisation: quick to rebuild, slow to run.
draft:
	scripts/setup wasm
	$(WASM) trunk build --release false
	scripts/single-page >kdscope.html

dist: site
	scripts/site-size
	tar -czf kdscope-site.tar.gz -C dist .
	scripts/single-page >kdscope.html

test: dist
	scripts/setup browser
	cargo test --locked --workspace --exclude kdscope-conformance
	$(WASM) cargo build --locked -p kdscope-no-std $(WASM_TARGET)
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
		$(WASM) cargo test --locked -p kdscope-core --test '*' $(WASM_TARGET)
	cd e2e && npx playwright test --project page --project engines

lint:
	scripts/setup lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps -p kdscope-core
	cd fuzz && cargo fmt --check && cargo clippy --locked --all-targets -- -D warnings
	cd isa/generator && $(LINT_PYTHON)
	cd conformance/comgr && $(LINT_PYTHON)
	shellcheck scripts/* .ci/run
	actionlint
	cd e2e && npx biome ci .. && npx tsc -p . && npx tsc -p ../static

conformance: site
	scripts/setup llvm browser
	scripts/fetch-corpus $(KDSCOPE_CORPUS)
	cargo test --locked -p kdscope-conformance
	cargo build --locked -p kdscope
	cd e2e && npx playwright test --project corpus

opcodes:
	scripts/setup llvm
	python3 -B isa/generator/generate.py

bench: site
	scripts/setup llvm browser
	scripts/fetch-corpus --all $(KDSCOPE_CORPUS)
	scripts/bench-cli $(KDSCOPE_CORPUS)
	scripts/bench-code $(KDSCOPE_CORPUS)
	scripts/bench-repack $(KDSCOPE_CORPUS)
	cd e2e && npx playwright test --project bench --workers 1 --reporter line
