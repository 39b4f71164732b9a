PORT ?= 8080
WHEEL_PROFILE ?= release
KDSCOPE_CORPUS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kdscope-corpus
export KDSCOPE_CORPUS
# A machine with no Rust of its own uses the one in .tools.
export PATH := $(PATH):$(CURDIR)/.tools/conda/bin

WASM := scripts/with-wasm
WASM_TARGET := --target wasm32-unknown-unknown
MATURIN := MATURIN_NO_MISSING_BUILD_BACKEND_WARNING=1 .tools/maturin/bin/maturin
PYTHON_TOOLS := $(CURDIR)/.tools/python-lint/bin
LINT_PYTHON := $(PYTHON_TOOLS)/ruff check && $(PYTHON_TOOLS)/ruff format --check && $(PYTHON_TOOLS)/mypy .

.PHONY: serve site draft dist wheel-page wheel test lint conformance opcodes bench

# Without LTO and wasm-opt, which take most of the time of `site`.
serve:
	scripts/setup wasm
	$(WASM) trunk serve --port $(PORT) --release false --cargo-profile quick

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

# KDSCOPE_PAGE names a site that is built already.
wheel-page: $(if $(KDSCOPE_PAGE),,site)
	rm -rf python/kdscope/page
	cp -R "$(or $(KDSCOPE_PAGE),dist)" python/kdscope/page

wheel: wheel-page
	scripts/setup python
	rm -rf target/wheels
	$(MATURIN) build --profile $(WHEEL_PROFILE) --out target/wheels

test: dist wheel
	scripts/setup browser
	cargo test --locked --workspace --exclude kdscope-conformance
	scripts/with-wheel pytest python/tests
	$(WASM) cargo build --locked -p kdscope-no-std $(WASM_TARGET)
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
		$(WASM) cargo test --locked -p kdscope-core --test '*' $(WASM_TARGET)
	cd e2e && ../scripts/with-wheel npx playwright test --project page --project engines

lint:
	scripts/setup lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps -p kdscope-core
	cd fuzz && cargo fmt --check && cargo clippy --locked --all-targets -- -D warnings
	$(PYTHON_TOOLS)/ruff check python && $(PYTHON_TOOLS)/ruff format --check python && $(PYTHON_TOOLS)/mypy
	cd isa/generator && $(LINT_PYTHON)
	cd conformance/comgr && $(LINT_PYTHON)
	shellcheck scripts/* .ci/run
	actionlint
	cd e2e && npx biome ci .. && npx tsc -p . && npx tsc -p ../static

conformance: site wheel
	scripts/setup llvm browser
	scripts/fetch-corpus $(KDSCOPE_CORPUS)
	cargo test --locked -p kdscope-conformance
	scripts/with-wheel pytest python/conformance
	cargo build --locked -p kdscope
	cd e2e && npx playwright test --project corpus

opcodes:
	scripts/setup llvm
	python3 -B isa/generator/generate.py

bench: site wheel
	scripts/setup llvm browser
	scripts/fetch-corpus --all $(KDSCOPE_CORPUS)
	scripts/bench-cli $(KDSCOPE_CORPUS)
	scripts/bench-code $(KDSCOPE_CORPUS)
	scripts/bench-repack $(KDSCOPE_CORPUS)
	scripts/with-wheel python python/bench/in_memory.py kdscope target/release/kdscope
	cd e2e && npx playwright test --project bench --workers 1 --reporter line
