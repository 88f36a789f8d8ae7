CARGO_TARGET_DIR ?= $(top_builddir)/target/phpize

QUEEN_SOURCES = $(top_srcdir)/Cargo.toml $(top_srcdir)/Cargo.lock $(shell find $(top_srcdir)/crates -type f)

# PHP's own value reads the module's name from a libtool archive, and there is none.
PHP_TEST_SHARED_EXTENSIONS = -d extension=queen_monitor.so

# Not a phony target: `sudo make install` must find the module up to date, since root may have no Rust.
# MAKEFLAGS is emptied because cargo warns of a job server that it cannot reach.
$(phplibdir)/queen_monitor.so: $(QUEEN_SOURCES) Makefile
	MAKEFLAGS= PHP="$(PHP_EXECUTABLE)" PHP_CONFIG="$(QUEEN_PHP_CONFIG)" RUSTC="$(RUSTC)" $(QUEEN_CARGO_ENV) \
		"$(CARGO)" build --release --locked --package queen_monitor \
		--manifest-path "$(top_srcdir)/Cargo.toml" --target-dir "$(CARGO_TARGET_DIR)"
	@$(mkinstalldirs) $(phplibdir)
	@rm -f $@
	cp "$(CARGO_TARGET_DIR)/release/libqueen_monitor.$(QUEEN_LIBRARY_SUFFIX)" $@
