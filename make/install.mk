# Installing and packaging. docs/installing.md describes the targets and the folders.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define ABG_VERSION "\(.*\)"/\1/p' runtime/include/abg.h)

.PHONY: install uninstall dist deb package-test

# The folders reach the scripts through the environment, so that they may have spaces and quotes in them.
export PREFIX
RUN_SCRIPT = BUILD='$(BUILD)' VERSION=$(VERSION) SONAME=$(SONAME) CC='$(CC)' AR='$(AR)' PYTHON='$(PYTHON)' sh

install: all
	@$(RUN_SCRIPT) make/install.sh install

uninstall:
	@$(RUN_SCRIPT) make/install.sh uninstall

dist:
	@$(RUN_SCRIPT) make/dist.sh

deb:
	@$(PACKAGES) dpkg-dev
	@$(MAKE) $(JOBS) all
	@$(RUN_SCRIPT) make/deb.sh

package-test:
	@$(PACKAGES) package-test
	@$(MAKE) $(JOBS) all
	$(PYTHON) tests/commands/run.py --folder tests/package $(WORDS)
