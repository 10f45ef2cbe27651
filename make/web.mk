# The checks of the web page. Each installs the large packages that it needs.

WEB_TOOLS := $(BUILD)/web-tools

.PHONY: web-check browser-test

$(WEB_TOOLS)/installed: tests/web/package.json tests/web/package-lock.json
	@command -v npm >/dev/null || INSTALL_PACKAGES=$(INSTALL_PACKAGES) sh make/packages.sh npm
	@mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

# eslint finds the packages that its configuration names beside that file.
web-check: $(WEB_TOOLS)/installed
	@cp tests/web/eslint.config.js $(WEB_TOOLS)
	$(WEB_TOOLS)/node_modules/.bin/tsc --project tests/web
	$(WEB_TOOLS)/node_modules/.bin/eslint --config $(WEB_TOOLS)/eslint.config.js web

browser-test:
	@$(PACKAGES) browser
	@$(MAKE) $(JOBS) all
	$(PYTHON) -m unittest discover --start-directory tests/web
