# The front of the build. CMake does the rest.
#
#   make                                  the programs, in build/bin
#   make demo [SOURCE=...] [QUERY=...]    index a folder or a site, and search it
#   make test | test-cluster | bench | lint
#   make install [PREFIX=...] [DESTDIR=...]
#
# Each target first installs the Debian packages that it lacks. SETUP=no prevents that.

SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.NOTPARALLEL:

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
SETUP ?= yes
CMAKE_FLAGS ?=
OPENSEARCH ?= $(abspath $(BUILD))/opensearch

bin = $(abspath $(BUILD))/bin
setup = $(if $(filter no,$(SETUP)),true,.ci/install-packages)
configure = cmake -S . -B '$(BUILD)' -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
compile = cmake --build '$(BUILD)' -j $(JOBS) --target

.PHONY: all demo test test-cluster bench lint install clean

all:
	@$(setup) build
	@$(configure) >/dev/null
	@$(compile) tools/all

# These go through the environment unexpanded, so that any name and any query stay text.
demo: export DEMO_SOURCE := $(or $(value SOURCE),pipelines/sample)
demo: export DEMO_QUERY := $(or $(value QUERY),write ahead log)
demo: all
	@rm -rf '$(BUILD)/demo'
	@PATH='$(bin)':"$$PATH" DS_STORE='$(BUILD)/demo' pipelines/demo "$$DEMO_SOURCE" "$$DEMO_QUERY"

test:
	@$(setup) build test
	@$(if $(filter no,$(SETUP)),true,.ci/unpack-package sn '$(BUILD)/sn')
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) tools/all unit-tests
	@DS_BUILD='$(abspath $(BUILD))' tests/run

test-cluster: all
	@$(setup) test
	@$(if $(filter no,$(SETUP)),true,.ci/install-opensearch '$(OPENSEARCH)')
	@DS_BUILD='$(abspath $(BUILD))' OPENSEARCH='$(OPENSEARCH)' tests/run cluster

bench:
	@$(setup) build test bench
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) tools/all html-bench
	@python3 tests/bench/bench.py --build '$(BUILD)' $(ONLY)

lint:
	@$(setup) build test lint
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) ds_parse
	@DS_BUILD='$(abspath $(BUILD))' .ci/lint

install: all
	@DESTDIR='$(DESTDIR)' cmake --install '$(BUILD)' --prefix '$(PREFIX)'

clean:
	rm -rf '$(BUILD)'
