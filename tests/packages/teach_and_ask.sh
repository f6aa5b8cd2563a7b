#!/usr/bin/env bash
# Runs where the Debian package is installed. Starts the unit's command as the unit's user, as
# systemd would but on a free port, then teaches and asks.
set -euo pipefail
cd /trial

setting() { sed -n "s/^$1=//p" /usr/lib/systemd/system/whatsit.service; }

user=$(setting User)
install -d -o "$user" -m "$(setting StateDirectoryMode)" "/var/lib/$(setting StateDirectory)"
coproc WHATSIT_FLAGS="--listen 127.0.0.1:0 --http off" setpriv --reuid "$user" \
  --regid "$(setting Group)" --clear-groups --no-new-privs sh -c "exec $(setting ExecStart)"
server=$!
read -r greeting <&"${COPROC[0]}"
export WHATSIT_SERVER=${greeting#listening on }

whatsit add photos --train >&2
whatsit --json recognize asked.png
kill "$server"
wait "$server"
