# libabg: the C interface of runtime/include/abg.h, over the compiler and the runtime.

# It changes only if a program that was linked with an earlier library would break.
SONAME := libabg.so.1
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
OBJCOPY ?= objcopy

all: $(BUILD)/libabg.a $(BUILD)/libabg.so

# -Bsymbolic keeps it apart from a built game's library in the same process, which has the same names.
$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) $(ARCHIVES)
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$(SONAME),-Bsymbolic,--exclude-libs,ALL,--as-needed $^ $(LIBRARIES) -o $@

$(BUILD)/libabg.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# One object, with jansson and zstd inside, in which every name but the interface's is local.
$(BUILD)/libabg.a: $(LIBRARY_OBJECTS) $(ARCHIVES)
	$(call say,LINK) $(CC) $(LDFLAGS) -r -nostdlib $^ -l:libjansson.a $(ZSTD_ARCHIVE) -o $(BUILD)/libabg.o
	@$(OBJCOPY) --wildcard --keep-global-symbol='abg_*' $(BUILD)/libabg.o
	@rm -f $@ && $(AR) qcs $@ $(BUILD)/libabg.o && rm $(BUILD)/libabg.o
