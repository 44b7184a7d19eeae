# The front of the build. CMake does the rest.
#
#   make                                  the programs, in build/bin
#   make demo [SOURCE=...] [QUERY=...]    index a folder or a site, and search it
#   make test | test-cluster | lint
#   make test-address | test-thread       the tests under sanitizers
#   make bench [ONLY=...]
#   make fuzz [ONLY=...] [FUZZ_SECONDS=...]
#   make package                          a .deb, in build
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
FUZZ_SECONDS ?= 300
OPENSEARCH ?= $(abspath $(BUILD))/opensearch
# A folder with env/bin/llama-server and minilm.gguf, and a program that fills such a folder.
MODEL ?= $(abspath build)/model
MAKE_MODEL ?= ../shared/tools/make-minilm
export DS_TEST_MODEL := $(MODEL)

bin = $(abspath $(BUILD))/bin
setup = $(if $(filter no,$(SETUP)),true,.ci/install-packages)
# Installing these would start servers, so the tests only unpack them.
unpacked = cgit dokuwiki krb5-admin-server krb5-kdc libapache2-mod-auth-gssapi mediawiki mediawiki-classes pgbouncer prometheus samba sn
npm_packages = axe-core@4.14.1 @modelcontextprotocol/client@2.6.0
make_model = $(if $(and $(wildcard $(MAKE_MODEL)),$(filter-out no,$(SETUP))),'$(MAKE_MODEL)' '$(MODEL)' >/dev/null,true)
install_opensearch = $(if $(filter no,$(SETUP)),true,.ci/install-opensearch '$(OPENSEARCH)')
configure = cmake -S . -B '$(BUILD)' -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
compile = cmake --build '$(BUILD)' -j $(JOBS) --target

.PHONY: all demo test test-cluster test-address test-thread fuzz bench lint install package clean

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
	@$(setup) build package test
	@$(foreach name,$(if $(filter no,$(SETUP)),,$(unpacked)),.ci/unpack-package $(name) '$(BUILD)/$(name)' &&) true
	@$(if $(filter no,$(SETUP)),true,.ci/install-npm-package '$(BUILD)/npm' $(npm_packages))
	@$(make_model) || echo 'There is no embedding model, so its tests are skipped.'
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) tools/all unit-tests fault
	@DS_BUILD='$(abspath $(BUILD))' tests/run

test-cluster: all
	@$(setup) test
	@$(make_model) || true
	@$(install_opensearch)
	@DS_BUILD='$(abspath $(BUILD))' OPENSEARCH='$(OPENSEARCH)' tests/run cluster

# GLib's own allocator would hide both its locks and its blocks from a sanitizer.
test-address test-thread: export G_SLICE := always-malloc

test-address:
	@$(MAKE) test BUILD='$(BUILD)/address' CMAKE_FLAGS='$(CMAKE_FLAGS) -DDS_SANITIZE=address,undefined'

test-thread:
	@$(MAKE) test BUILD='$(BUILD)/thread' CMAKE_FLAGS='$(CMAKE_FLAGS) -DDS_SANITIZE=thread'

fuzz: override BUILD := $(BUILD)/fuzz
fuzz:
	@$(setup) build test fuzz
	@CC=clang-16 CXX=clang++-16 $(configure) -DDS_TESTS=ON -DDS_FUZZ=ON -DDS_SANITIZE=address,undefined >/dev/null
	@$(compile) fuzzer
	@JOBS=$(JOBS) tests/fuzz/run '$(BUILD)' $(FUZZ_SECONDS) $(ONLY)

bench:
	@$(setup) build test bench
	@$(make_model)
	@$(install_opensearch)
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) tools/all html-bench search-bench vector-bench
	@OPENSEARCH='$(OPENSEARCH)' python3 tests/bench/bench.py --build '$(BUILD)' $(ONLY)

lint:
	@$(setup) build test lint
	@$(configure) -DDS_TESTS=ON >/dev/null
	@$(compile) ds_extract
	@DS_BUILD='$(abspath $(BUILD))' .ci/lint

install: all
	@DESTDIR='$(DESTDIR)' cmake --install '$(BUILD)' --prefix '$(PREFIX)'

package: all
	@$(setup) package
	@cpack --config '$(BUILD)/CPackConfig.cmake' -B '$(BUILD)'

clean:
	rm -rf '$(BUILD)'
