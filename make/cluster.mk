# The MPI plug-in, and its tests.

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
