#!/bin/sh
# Fetches with curl, for a protocol or a login that ds-fetch lacks. In the configuration:
#   Alias https://odd.example/ exec:/usr/local/share/ds/pipelines/curl.sh?https://odd.example/
exec curl --include --silent --show-error --globoff --url "$1"
