#!/usr/bin/env bash
# Teaches the objects in PHOTOS/NAME/ and asks about a picture, with grpcurl and jq alone. The
# server describes its own API, so no .proto file is needed.
set -euo pipefail

if (($# != 3)); then
  echo "usage: $0 HOST:PORT PHOTOS PICTURE" >&2
  exit 2
fi
server=$1 photos=$2 picture=$3

# Takes the requests on standard input.
call() { grpcurl -plaintext -d @ "$server" "whatsit.v1.ObjectDatabase/$1"; }

# In JSON, bytes are base64.
frame() { base64 -w 0 -- "$1" | jq --raw-input '{frame: {image: {encoded: .}}}'; }

for photo in "$photos"/*/*; do
  frame "$photo" | jq --arg name "$(basename "$(dirname "$photo")")" '.instance = $name'
done | call AddObjects | jq --raw-output '.results[].reason // empty' >&2

call Train <<<'{}' >/dev/null
frame "$picture" | call Recognize
