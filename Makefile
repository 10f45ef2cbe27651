# Builds abg. docs/building.md describes the targets and the switches.
BUILD ?= build
CFLAGS ?= -O2 -g
LLVM ?= auto
SANITIZE ?=
WERROR ?=
INSTALL_PACKAGES ?= yes
PYTHON ?= python3

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

include make/build.mk
include make/library.mk
include make/cluster.mk
include make/test.mk
include make/faults.mk
include make/fuzz.mk
include make/install.mk
include make/lint.mk
include make/web.mk

.PHONY: clean
clean:
	rm -rf $(BUILD)
