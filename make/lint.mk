# Layout and static checks. `make tidy FILES="a.c b.c"` and `make format FILES=...` take only those.

FILES ?= $(call find_files,runtime compiler library tests,*.[ch])
SHELL_FILES := $(wildcard make/*.sh tests/fuzz/*.sh .ci/run)
TIDY_SOURCES := $(filter-out $(if $(PLUGIN),,$(PLUGIN_SOURCES)) $(if $(MPI_PLUGIN),,$(MPI_SOURCES)),$(filter %.c,$(FILES)))
TIDY_TARGETS := $(TIDY_SOURCES:%=tidy/%)

.PHONY: format lint format-check tidy script-check $(TIDY_TARGETS)

format:
	@clang-format -i $(FILES)

lint: format-check script-check tidy

format-check:
	@clang-format --dry-run --Werror $(FILES)

tidy: $(TIDY_TARGETS)

$(TIDY_TARGETS): tidy/%: | $(GENERATED_HEADERS)
	$(call say,TIDY) clang-tidy --quiet $* -- $(SOURCE_FLAGS) $(LLVM_CPPFLAGS) $(MPI_CPPFLAGS) $(NAUTY_CPPFLAGS) -fno-caret-diagnostics

script-check:
	shellcheck $(SHELL_FILES)
	flake8 --max-line-length 120 python tests
	mypy --strict --cache-dir $(BUILD)/mypy tests/bench/run.py tests/bench/sequences.py
	mypy --strict --cache-dir $(BUILD)/mypy python/abg python/examples
