# The demonstration, the tests and the benchmarks.

export ABG := $(abspath $(BUILD)/abg)
export PYTHONDONTWRITEBYTECODE := 1
# Without this a leak in a Criterion test leaves the exit status at 0.
export ASAN_OPTIONS ?= abort_on_error=1
export UBSAN_OPTIONS ?= print_stacktrace=1

PACKAGES = INSTALL_PACKAGES=$(INSTALL_PACKAGES) sh make/packages.sh build $(if $(filter no,$(LLVM)),,llvm)
# Uses every core unless the caller chose a number of jobs.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

.PHONY: demo test unit-test command-test conformance quick-conformance bench

# These two leave the building to a second make, which finds what the first has just installed.
demo:
	@$(PACKAGES)
	@$(MAKE) $(JOBS) all
	$(BUILD)/abg build examples/air_combat/air_combat_2d.abg -o $(BUILD)/air_combat_2d
	$(BUILD)/air_combat_2d zones
	$(BUILD)/air_combat_2d solve --all

test:
	@$(PACKAGES) test
	@$(MAKE) $(JOBS) all $(BUILD)/unit-tests
	@$(MAKE) unit-test
	@$(MAKE) command-test

# It stands beside abg, where the plug-in is looked for.
$(BUILD)/unit-tests: $(call objects_of,$(UNIT_SOURCES)) $(LIBRARY_OBJECTS) $(ARCHIVES)
	$(call say,LINK) $(LINK) $^ -lcriterion $(LIBRARIES) -o $@

# Criterion's own runner leaks when it runs tests side by side, which a sanitizer would report.
unit-test: $(BUILD)/unit-tests $(PLUGIN)
	@rm -rf $(BUILD)/test-cache
	ABG_CACHE=$(abspath $(BUILD)/test-cache) $(BUILD)/unit-tests $(if $(SANITIZE),-j1) $(if $(FILTER),--filter '$(FILTER)')

command-test: all
	$(PYTHON) tests/commands/run.py $(WORDS)

conformance quick-conformance: all
	@if [ -d ../shared/data ]; then \
	    $(PYTHON) tests/conformance/run.py $(if $(filter quick-%,$@),--quick); \
	else \
	    echo "Conformance skipped: there is no ../shared/data."; \
	fi

# Whole games against other engines, by UCI and GTP. OPPONENT_ROUNDS sets how many of each.
.PHONY: engine-test
engine-test: all
	@INSTALL_PACKAGES=$(INSTALL_PACKAGES) sh make/packages.sh engines
	CONFORMANCE_DATA=none CONFORMANCE_QUICK=yes $(PYTHON) tests/commands/run.py --folder tests/conformance test_opponents

bench: all
	$(PYTHON) tests/bench/run.py --baselines ../shared/baselines --build $(BUILD)/baselines $(BENCH_FLAGS)

# Chooses the interpreter's fused sequences afresh, after a change to the code that the compiler writes.
.PHONY: sequences
$(BUILD)/trace-steps: $(BUILD)/tests/bench/trace_steps.o $(ARCHIVES)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@

sequences: $(BUILD)/trace-steps
	$(PYTHON) tests/bench/sequences.py $<
