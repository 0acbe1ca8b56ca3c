set -euo pipefail
server=
trap stop EXIT

stop() { [[ -z $server ]] || { kill "$server" && wait "$server" || true; server=; }; }

# "flowledger serve" takes the place of the server before it, as if in another terminal.
flowledger() {
	[[ $1 == serve ]] || { command flowledger "$@"; return; }
	stop
	"$(type -P flowledger)" "$@" >serve.log 2>&1 &
	server=$!
	command flowledger ready --wait 60s || { cat serve.log; false; }
}

curl() { command curl --silent --show-error --fail-with-body "$@" | tee answer; }

# answered KEY gives the first text under that key in what curl got last.
answered() { grep -o "\"$1\":\"[^\"]*" answer | sed -n '1s/.*"//p'; }

# block LANGUAGE gives the page's first block in that language.
block() { tr -d '\r' <"$PAGE" | awk -v fence="\`\`\`$1" '$0 == "```" && on { on = 0; done = 1 } on; $0 == fence && !done { on = 1 }'; }

# office starts a server on which lin, whose manager is mia, has asked for leave as L-1.
office() {
	flowledger serve
	flowledger users put mia
	flowledger users put lin --manager mia
	flowledger deploy examples/leave.yaml
	flowledger instances start leave --user lin --id L-1 --var days=3
}
