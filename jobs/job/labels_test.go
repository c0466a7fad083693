package job

import (
	"strings"
	"testing"
)

func TestLabels(t *testing.T) {
	for _, c := range []struct{ why, files, want string }{
		{"files are called by their names", "ledger.csv bank.xlsx", "ledger bank"},
		{"shared words and dates tell nothing", "fx-ours-2027-01-04.csv.gz fx-theirs-20270105.csv", "ours theirs"},
		{"one name holds the other", "trades.csv trades_new.csv", "trades trades_new"},
		{"only the folders differ", "old/t.csv new/t.csv", "old new"},
		{"only the formats differ", "t.csv t.parquet", "csv parquet"},
		{"a name that was given stays", "book=ledger.csv bank.csv custody.csv", "book bank custody"},
		{"a letter is no name", "bonds-a.csv bonds-b.csv", ""},
		{"two days of one feed", "p-2027-01-04.csv p-2027-01-05.csv", ""},
		{"each would have the other's name", "right.csv left.csv", ""},
		{"an import would take it for the reason", "reason.csv bank.csv", ""},
		{"two would be called alike", "x/bank.csv y/bank.csv ledger.csv", ""},
		{"a pipe has no name", "/dev/fd/63 bank.csv", ""},
		{"git made these up", "/var/git-blob-ab12/t.csv /var/git-blob-cd34/t.csv", ""},
	} {
		var arguments []Argument
		for _, file := range strings.Fields(c.files) {
			arguments = append(arguments, ParseArgument(file))
		}
		j, err := FromFiles(arguments)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(j.Labels(), " "); got != c.want {
			t.Errorf("%s: %s are called %q, want %q", c.why, c.files, got, c.want)
		}
	}
}
