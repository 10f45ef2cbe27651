# Injected faults, and ThreadSanitizer. docs/robustness.md describes them.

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
