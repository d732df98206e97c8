package present

import (
	"encoding/json"

	"al.essio.dev/pkg/shellescape"

	"caravan/internal/services"
)

const directions = `Query ClickHouse as the read-only user %[2]s, whose password is in %[3]s
  Browser             http://127.0.0.1:%[1]d/play?user=%[2]s
  clickhouse-connect  get_client(host="127.0.0.1", port=%[1]d, database=%[4]q, username=%[2]q, password=open(%[3]q).read())
  Grafana             the ClickHouse data source, with server 127.0.0.1, port %[1]d, protocol HTTP and database %[4]s

For other caravan commands and native clients, until Ctrl-C:
`

// HTTPAccess says how to query the embedded ClickHouse.
func (t Terminal) HTTPAccess(a services.HTTPAccess) {
	t.Printf(directions, a.Port, a.User, a.PasswordFile, a.Database)
}

// HTTPAccessAsJSON says that to a program.
func (t Terminal) HTTPAccessAsJSON(a services.HTTPAccess) {
	line, _ := json.Marshal(a) // It has only text and a number.
	t.Printf("%s\n", line)
}

// Listener says how to reach an embedded service.
func (t Terminal) Listener(l services.Listener) {
	t.Printf("%s listens on %s; user %s, password in %s\n", l.Name, l.Address, l.User, l.PasswordFile)
	if l.KcatFile != "" {
		kcat := shellescape.QuoteCommand([]string{"kcat", "-F", l.KcatFile, "-b", l.Address})
		t.Printf("  It takes SASL %s, without TLS. To list its topics:\n  %s -L\n", l.Mechanism, kcat)
		t.Printf("  To fill a topic with a document a line, and count it while this runs:\n  %s -P -t %s -l documents.jsonl\n", kcat, l.Documents)
		t.Printf("  caravan count --corpus NAME --lang LANG kafka:%s\n", l.Documents)
	}
}
