# The program, its two archives, the LLVM plug-in and the runtime that `abg build` links.

find_files = $(sort $(shell find $(1) -type f -name '$(2)' ! -name '.*' 2>/dev/null))
COMMA := ,
objects_of = $(patsubst %.c,$(BUILD)/%.o,$(1))

ifneq ($(LLVM),no)
ifndef LLVM_CONFIG
LLVM_CONFIG := $(shell sh make/find-llvm.sh)
endif
PLUGIN := $(if $(LLVM_CONFIG),$(BUILD)/abg-llvm.so)
endif
ifdef PLUGIN
LLVM_CPPFLAGS := -isystem $(shell $(LLVM_CONFIG) --includedir)
# Debian's own LLVM is on the system's path, and its folder there belongs to the package for developers.
LLVM_RPATH := -Wl,-rpath,$(shell $(LLVM_CONFIG) --libdir)
LLVM_LIBRARIES := $(shell $(LLVM_CONFIG) --ldflags --libs --system-libs) \
    $(if $(findstring -rpath$(COMMA)/usr/lib/llvm-,$(LLVM_RPATH)),,$(LLVM_RPATH))
endif

# cc gives a path only for a library that it has.
ZSTD_ARCHIVE := $(if $(filter no,$(ZSTD)),,$(filter /%,$(shell $(CC) -print-file-name=libzstd.a)))
NAUTY_FLAGS := $(if $(filter no,$(NAUTY)),,$(shell pkg-config --cflags nauty 2>/dev/null))
NAUTY_CPPFLAGS := $(if $(NAUTY_FLAGS),-DABG_HAS_NAUTY $(patsubst -I%,-isystem %,$(NAUTY_FLAGS)))

SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
WARNINGS := -Wall -Wextra $(if $(filter-out no 0,$(WERROR)),-Werror)
SYSTEM_LIBRARIES := -pthread -lm -ldl
LIBRARIES := -ljansson $(if $(ZSTD_ARCHIVE),-lzstd) $(if $(NAUTY_FLAGS),-l:libnauty.a) $(SYSTEM_LIBRARIES) $(LDLIBS)

# ABG_LINK_FLAGS are what `abg build` gives to cc, as C strings that each end in a comma.
SOURCE_FLAGS := -std=c17 -I. -I$(BUILD) -D_POSIX_C_SOURCE=200809L $(CPPFLAGS) \
    -DABG_LINK_FLAGS='$(foreach flag,$(SANITIZE_FLAGS) $(SYSTEM_LIBRARIES),"$(flag)",)'
COMPILE := $(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -fvisibility=hidden $(SANITIZE_FLAGS) $(CFLAGS) -MMD -MP
LINK := $(CC) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS)

MAIN_SOURCE := compiler/driver/main.c
BUILT_MAIN_SOURCE := runtime/commands/built_main.c
PLUGIN_SOURCES := $(call find_files,runtime/native,*.c)
MPI_SOURCES := $(call find_files,runtime/mpi,*.c)
RUNTIME_SOURCES := $(filter-out $(PLUGIN_SOURCES) $(MPI_SOURCES) $(BUILT_MAIN_SOURCE),$(call find_files,runtime,*.c))
COMPILER_SOURCES := $(filter-out $(MAIN_SOURCE),$(call find_files,compiler,*.c))
LIBRARY_SOURCES := $(call find_files,library,*.c)
UNIT_SOURCES := $(call find_files,tests/unit,*.c)
BUNDLED_FILES := $(sort $(wildcard stdlib/*.abg) $(call find_files,examples,*))
PAGE_FILES := $(call find_files,web,*)

GRAMMAR := $(BUILD)/grammar/parser $(BUILD)/grammar/scanner
GENERATED_HEADERS := $(GRAMMAR:=.h)
GENERATED_OBJECTS := $(GRAMMAR:=.o) $(BUILD)/bundle.o

RUNTIME_OBJECTS := $(call objects_of,$(RUNTIME_SOURCES)) $(BUILD)/page.o
COMPILER_OBJECTS := $(call objects_of,$(COMPILER_SOURCES)) $(GENERATED_OBJECTS)
PLUGIN_OBJECTS := $(call objects_of,$(PLUGIN_SOURCES))
RUNTIME_ARCHIVE := $(BUILD)/libabg-runtime.a
ARCHIVES := $(BUILD)/libabg-compiler.a $(RUNTIME_ARCHIVE)

.PHONY: all always
all: $(BUILD)/abg $(BUILD)/abg-runtime.o $(PLUGIN)
ifndef PLUGIN
	@rm -f $(BUILD)/abg-llvm.so
	@echo "Built without LLVM (package llvm-dev): games run on the interpreter."
endif
ifeq ($(NAUTY_FLAGS),)
	@echo "Built without nauty (packages libnauty2-dev and pkg-config): discover compares no games."
endif
ifeq ($(ZSTD_ARCHIVE),)
	@echo "Built without zstd (package libzstd-dev): endgame tables are stored uncompressed."
endif

# A stamp holds a setting and changes only with it, so that what depends on the setting is remade.
stamp_flags = $(COMPILE) $(LINK) $(LIBRARIES)
stamp_llvm = $(LLVM_CPPFLAGS) $(LLVM_LIBRARIES)
stamp_sources = $(RUNTIME_SOURCES) $(COMPILER_SOURCES) $(PLUGIN_SOURCES) $(LIBRARY_SOURCES) $(UNIT_SOURCES)
stamp_bundle = $(BUNDLED_FILES) $(PAGE_FILES)
$(patsubst %,$(BUILD)/%.stamp,flags llvm sources bundle): $(BUILD)/%.stamp: always
	@mkdir -p $(@D)
	@setting='$(subst ','\'',$(stamp_$*))'; \
	    [ -f $@ ] && [ "$$setting" = "$$(cat $@)" ] || printf '%s\n' "$$setting" > $@

# Prints a short line in place of the command that follows, unless V=1.
say = $(if $(V),,@printf '  %-6s %s\n' '$(1)' '$@';)

$(BUILD)/%.o: %.c $(BUILD)/flags.stamp
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) $(EXTRA_FLAGS) -c $< -o $@

$(GENERATED_OBJECTS) $(BUILD)/page.o: %.o: %.c $(BUILD)/flags.stamp
	$(call say,CC) $(COMPILE) -c $< -o $@

$(COMPILER_OBJECTS) $(call objects_of,$(MAIN_SOURCE) $(LIBRARY_SOURCES) $(UNIT_SOURCES)): | $(GENERATED_HEADERS)

$(BUILD)/grammar/%.c $(BUILD)/grammar/%.h: grammar/%.y
	@mkdir -p $(@D)
	$(call say,BISON) bison $(filter -Werror,$(WARNINGS)) -Wall --defines=$(@D)/$*.h -o $(@D)/$*.c $<

$(BUILD)/grammar/%.c $(BUILD)/grammar/%.h: grammar/%.l
	@mkdir -p $(@D)
	$(call say,FLEX) flex --header-file=$(@D)/$*.h -o $(@D)/$*.c $<

$(BUILD)/bundle.c: make/bundle.sh $(BUNDLED_FILES) $(BUILD)/bundle.stamp
	$(call say,BUNDLE) sh make/bundle.sh bundled_files $(BUNDLED_FILES) > $@

$(BUILD)/page.c: make/bundle.sh $(PAGE_FILES) $(BUILD)/bundle.stamp
	$(call say,BUNDLE) sh make/bundle.sh page_files $(PAGE_FILES) > $@

$(RUNTIME_ARCHIVE): $(RUNTIME_OBJECTS)
$(BUILD)/libabg-compiler.a: $(COMPILER_OBJECTS)
$(ARCHIVES): $(BUILD)/sources.stamp
	@rm -f $@
	$(call say,AR) $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/abg: $(call objects_of,$(MAIN_SOURCE)) $(ARCHIVES)
	$(call say,LINK) $(LINK) $^ $(LIBRARIES) -o $@

# All of a built executable but its game, with jansson and zstd inside so that it needs no library but C's.
$(BUILD)/abg-runtime.o: $(call objects_of,$(BUILT_MAIN_SOURCE)) $(RUNTIME_ARCHIVE)
	$(call say,LINK) $(CC) $(LDFLAGS) -r -nostdlib $^ -l:libjansson.a $(ZSTD_ARCHIVE) -o $@

$(BUILD)/runtime/search/tables/ratings.o: EXTRA_FLAGS := $(if $(ZSTD_ARCHIVE),-DABG_HAS_ZSTD)
$(BUILD)/runtime/mappings/canonical.o: EXTRA_FLAGS := $(NAUTY_CPPFLAGS)
$(BUILD)/runtime/interpreter/%.o: EXTRA_FLAGS := $(if $(SANITIZE),-DABG_SANITIZED)

$(PLUGIN_OBJECTS): EXTRA_FLAGS := $(LLVM_CPPFLAGS)
$(PLUGIN_OBJECTS): $(BUILD)/llvm.stamp
$(BUILD)/abg-llvm.so: $(PLUGIN_OBJECTS) $(RUNTIME_ARCHIVE)
	$(call say,LINK) $(LINK) -shared $^ $(LLVM_LIBRARIES) -o $@

-include $(call find_files,$(BUILD)/runtime $(BUILD)/compiler $(BUILD)/library $(BUILD)/grammar $(BUILD)/tests,*.d)
