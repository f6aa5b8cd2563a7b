#!/usr/bin/env bash
# Teaches a fresh server ten rendered objects, then asks it about new views, two strangers and a table.
# `./run demo` builds the programs and runs this.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."
PATH=$PWD/build/bin:$PATH

scratch=$(mktemp -d)
server=
finish() {
  if [[ -n $server ]] && kill "$server" 2>/dev/null; then wait "$server" || true; fi
  rm -rf "$scratch"
}
trap finish EXIT

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

rm -rf build/demo
whatsit-demo-pictures render build/demo
cd build/demo

mkfifo "$scratch/output"
whatsit-server --data "$scratch/data" --listen 127.0.0.1:0 --http off \
  >"$scratch/output" 2>"$scratch/log" &
server=$!
exec 3<"$scratch/output"
if ! read -r -t 60 -u 3 greeting; then
  echo "The server did not start:" >&2
  cat "$scratch/log" >&2
  exit 1
fi
export WHATSIT_SERVER=${greeting#listening on }

cat <<TEXT

A server with an empty database is listening on $WHATSIT_SERVER.
build/demo/ has pictures of ten objects, every 15 degrees, to teach it. It is then asked about
views between those, and about a robot and a plant that it has never seen.
TEXT
show whatsit add taught.csv --train
show whatsit recognize asked.csv --draw drawn
whatsit-demo-pictures join drawn ../demo.png

cat <<'TEXT'

Next is a whole frame of a depth camera: a table with five of those objects, two of them identical,
and the robot. The server finds them, and places each in metres.
TEXT
show whatsit recognize --scene table.csv --draw drawn-table
cp drawn-table/1-table.png ../demo-table.png

cat <<'TEXT'

The answers are drawn in build/demo.png and build/demo-table.png. The demo's server stops now, and
its database is removed.

To go on with your own photos, take a dozen of each object from all round, and put each object's
in a folder with its name: photos/blue-mug/*.jpg, photos/stapler/*.jpg. Then:

  build/bin/whatsit-server &                 # keeps its database in ./whatsit-data
  build/bin/whatsit add photos --train
  build/bin/whatsit recognize new-photo.jpg --draw answers

docs/teaching.md says how to take good pictures, and how to teach from a video and with angles.
TEXT
