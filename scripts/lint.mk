# The Makefile's rules for `make lint` and `make format`.

RUFF ?= ruff

TIDY_SOURCES := $(addprefix tidy/,$(filter-out $(KERNELS),$(filter %.c,$(C_FILES))))
# The kernels are the same for every instruction set, so one of them is enough to lint the other sets' headers.
TIDY_KERNELS := $(KERNELS:%=tidy-avx2/%) $(foreach isa,$(filter-out avx2,$(ISAS_x86_64) $(ISAS_aarch64)),\
	tidy-$(isa)/src/raster/kernels/sample.c)
# The analyser's budget for each function is that of its shallow mode, which takes less than half the time.
tidy = clang-tidy --quiet $(1) -- $(PROJECT_CFLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=75000

lint: lint-format lint-tidy lint-ruff lint-mypy lint-shell

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(TIDY_SOURCES) $(TIDY_KERNELS)

$(TIDY_SOURCES): tidy/%:
	@$(call tidy,$*) $(if $(filter tests/%,$*),$(TEST_CFLAGS)) $(if $(filter tests/cairo/%,$*),$(CAIRO_CFLAGS))

define tidy_kernel_rule
$$(KERNELS:%=tidy-$(1)/%): tidy-$(1)/%:
	@$$(call tidy,$$*) --target=$(2)-linux-gnu $$(ISA_FLAGS_$(1)) -DISA=$(1)
endef
$(foreach machine,x86_64 aarch64,$(foreach isa,$(ISAS_$(machine)),\
	$(eval $(call tidy_kernel_rule,$(isa),$(machine)))))

lint-ruff:
	$(RUFF) check
	$(RUFF) format --check

lint-mypy:
	$(PYTHON) -m mypy bench examples $(wildcard src/python/rasterd)

lint-shell:
	shellcheck .ci/run scripts/demo scripts/install-packages scripts/test $(wildcard scripts/deb scripts/deb-sysroot tests/*/*.sh examples/*/*.sh)
	$(if $(wildcard completions/*.bash),shellcheck -s bash completions/*.bash)

format:
	@clang-format -i $(C_FILES)
	$(RUFF) check --select I --fix
	$(RUFF) format

.PHONY: lint lint-format lint-tidy lint-ruff lint-mypy lint-shell format $(TIDY_SOURCES) $(TIDY_KERNELS)
