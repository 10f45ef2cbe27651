# The MPI plug-in, and the tests that need more than `make test` has: ranks, injected faults, ThreadSanitizer.

MPICC ?= $(firstword $(shell command -v mpicc.openmpi mpicc 2>/dev/null))
MPI_FLAGS := $(if $(filter no,$(MPI)),,$(if $(MPICC),$(shell $(MPICC) --showme:compile 2>/dev/null)))
MPI_CPPFLAGS := $(patsubst -I%,-isystem %,$(MPI_FLAGS))
# The wrapper comes with openmpi-bin, and the header only with libopenmpi-dev.
MPI_PLUGIN := $(if $(wildcard $(patsubst -I%,%/mpi.h,$(MPI_FLAGS))),$(BUILD)/abg-mpi.so)

.PHONY: mpi-plugin
all: mpi-plugin
mpi-plugin: $(MPI_PLUGIN)
ifeq ($(MPI_PLUGIN),)
	@rm -f $(BUILD)/abg-mpi.so
	@echo "Built without MPI (package libopenmpi-dev): work does not spread over machines."
endif

$(call objects_of,$(MPI_SOURCES)): EXTRA_FLAGS := $(MPI_CPPFLAGS)
$(BUILD)/abg-mpi.so: $(call objects_of,$(MPI_SOURCES))
	$(call say,LINK) $(LINK) -shared $^ $(shell $(MPICC) --showme:link) -o $@

.PHONY: cluster-test
cluster-test:
	@$(PACKAGES) mpi
	@$(MAKE) $(JOBS) all
	$(PYTHON) tests/commands/run.py --folder tests/cluster $(WORDS)

SABOTAGED := malloc calloc realloc aligned_alloc strdup strndup mmap mremap pthread_create \
    arena_allocate arena_copy arena_extend arena_string arena_format write pwrite fwrite fsync rename
$(BUILD)/abg-sabotaged: $(call objects_of,$(MAIN_SOURCE) tests/faults/saboteur.c) $(ARCHIVES)
	$(call say,LINK) $(LINK) $(SABOTAGED:%=-Wl,--wrap=%) $^ $(LIBRARIES) -o $@

# FAULTS=all tries every place and step, and not a sample.
.PHONY: fault-test
fault-test: all $(BUILD)/abg-sabotaged
	$(PYTHON) tests/commands/run.py --folder tests/faults $(WORDS)

# Criterion does not start under ThreadSanitizer, so abg itself is run. Only the runtime has threads.
RACE_ARCHIVE := $(BUILD)/races/$(notdir $(RUNTIME_ARCHIVE))
$(RACE_ARCHIVE): always
	@$(MAKE) $(JOBS) BUILD=$(BUILD)/races SANITIZE=thread CFLAGS=-O1 $@
$(BUILD)/abg-races: $(call objects_of,$(MAIN_SOURCE)) $(filter-out $(RUNTIME_ARCHIVE),$(ARCHIVES)) $(RACE_ARCHIVE)
	$(call say,LINK) $(LINK) -fsanitize=thread $^ $(LIBRARIES) -o $@

.PHONY: race-test
race-test: all $(BUILD)/abg-races
	ABG=$(abspath $(BUILD)/abg-races) $(PYTHON) tests/commands/run.py --folder tests/races $(WORDS)

# A fuzzer cannot guess checksums; see runtime/search/storage/checksum.h.
$(BUILD)/runtime/search/storage/%.o: EXTRA_FLAGS := \
    $(if $(findstring fuzzer,$(CFLAGS)),-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
