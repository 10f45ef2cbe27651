# The fuzzers: each tests/fuzz/NAME.c is one. docs/robustness.md describes them.

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600
FUZZ_FLAGS ?=
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SUPPORT := $(call objects_of,$(wildcard tests/fuzz/support/*.c))

.PHONY: fuzz fuzzers

# The plain build makes the seeds, and lends its plug-in.
fuzz:
	@$(PACKAGES) fuzz
	@$(MAKE) $(JOBS) all fuzzers
	ABG_LIBRARY_DIR=$(abspath $(BUILD)) FUZZ_FLAGS='$(FUZZ_FLAGS)' \
	    sh tests/fuzz/run.sh $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Clang's test of pointer overflow objects to NULL + 0, which every loop over an empty array has.
fuzzers:
	@$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang LLVM=no SANITIZE=address,undefined \
	    CFLAGS='-O1 -gline-tables-only -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow' \
	    $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzz-%)

$(FUZZ_SUPPORT) $(call objects_of,$(wildcard tests/fuzz/*.c)): | $(GENERATED_HEADERS)

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(FUZZ_SUPPORT) $(ARCHIVES)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

# A fuzzer cannot guess checksums; see runtime/search/storage/checksum.h.
$(BUILD)/runtime/search/storage/%.o: EXTRA_FLAGS := \
    $(if $(findstring fuzzer,$(CFLAGS)),-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
