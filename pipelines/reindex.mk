# The nightly job. It prints nothing while all is well, so cron mails only trouble.
#
#   make -f reindex.mk STORE=/var/lib/ds CONFIG=/etc/ds.conf
#   make -f reindex.mk STORE=/var/lib/ds SOURCES='https://intranet.example/ /srv/docs'
#
# It leaves summary.json and broken-links.tsv in REPORTS, also after an incomplete run.
# "force" lets through what the deletion guard held back, and "check" verifies the store.

SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.SILENT:
.NOTPARALLEL:

STORE ?= $(or $(DS_STORE),.ds)
CONFIG ?= $(DS_CONFIG)
export SOURCES ?=
REPORTS ?= $(STORE)

here := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
export DS_STORE := $(STORE)
export DS_CONFIG := $(CONFIG)
# cron's PATH lacks the place where ds is installed by default.
export PATH := $(PATH):/usr/local/bin

.PHONY: reindex force check

force: FLAGS := --force
reindex force:
	mkdir -p '$(REPORTS)'
	status=0; summary=$$(set -f; ds-run --json $(FLAGS) -- $$SOURCES) || status=$$?; \
	if [[ -n $$summary ]]; then \
	    printf '%s\n' "$$summary" >'$(REPORTS)/summary.json'; \
	    ((status == 2)) || '$(here)broken-links' >'$(REPORTS)/broken-links.tsv'; \
	fi; \
	exit $$status

check:
	ds-index --check
