package signature

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/signature/signaturetest"
)

const purpose Namespace = "tieout-test"

const content = "what was agreed\n"

func rosterOf(t *testing.T, keys map[string]signaturetest.Key) (r Roster) {
	t.Helper()
	for name, key := range keys {
		if err := r.Add(name, key.Public+" a comment"); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

func signAs(t *testing.T, r Roster, name string, ring Keyring) Signature {
	t.Helper()
	pen, err := r.Pen(name, ring)
	if err != nil {
		t.Fatal(err)
	}
	defer pen.Close()
	made, err := pen.Sign(purpose, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func writeFile(t *testing.T, text []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryKindOfKeySignsAsOpenSSHDoes(t *testing.T) {
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	ecdsaKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	keys := map[string]signaturetest.Key{
		"ed25519":     signaturetest.NewKey(t),
		"with spaces": signaturetest.KeyOf(t, rsaKey, ""),
		"ecdsa":       signaturetest.KeyOf(t, ecdsaKey, ""),
	}
	r := rosterOf(t, keys)
	_, noKeygen := exec.LookPath("ssh-keygen")
	for name, key := range keys {
		for _, ring := range []Keyring{{File: key.File}, {Agent: signaturetest.Agent(t, signaturetest.NewKey(t), key)}} {
			made := signAs(t, r, strings.ToUpper(name), ring)
			if err := r.Verify(name, purpose, []byte(content), made); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if noKeygen != nil {
				continue
			}
			verify := exec.Command("ssh-keygen", "-Y", "verify", "-n", string(purpose), "-I", name,
				"-f", writeFile(t, r.AllowedSigners()), "-s", writeFile(t, made.Armored()))
			verify.Stdin = strings.NewReader(content)
			if said, err := verify.CombinedOutput(); err != nil || !strings.Contains(string(said), made.Fingerprint()) {
				t.Errorf("%s: ssh-keygen says %s (%v)", name, said, err)
			}
		}
	}
}

func TestASignatureProvesOnlyWhatWasSigned(t *testing.T) {
	maker, checker, stranger := signaturetest.NewKey(t), signaturetest.NewKey(t), signaturetest.NewKey(t)
	r := rosterOf(t, map[string]signaturetest.Key{"maker": maker, "checker": checker})
	made := signAs(t, r, "checker", Keyring{File: checker.File})
	elsewhere := rosterOf(t, map[string]signaturetest.Key{"checker": stranger})
	unlisted := signAs(t, elsewhere, "checker", Keyring{File: stranger.File})

	expectError(t, r.Verify("checker", purpose, []byte("other"), made), "of something else")
	expectError(t, r.Verify("checker", "other", []byte(content), made), "of something else")
	expectError(t, r.Verify("maker", purpose, []byte(content), made), "not listed for")
	expectError(t, r.Verify("checker", purpose, []byte(content), unlisted), "not listed for")
	expectError(t, r.Verify("stranger", purpose, []byte(content), unlisted), "not among")
	expectError(t, r.Verify("checker", purpose, []byte(content), ""), "no signature")
	for cut := 1; cut < len(made); cut++ {
		expectError(t, r.Verify("checker", purpose, []byte(content), made[:cut]), "malformed")
	}
}

func TestANameAndItsKeyGoTogether(t *testing.T) {
	maker, checker := signaturetest.NewKey(t), signaturetest.NewKey(t)
	r := rosterOf(t, map[string]signaturetest.Key{"maker": maker, "checker": checker})
	for want, ring := range map[string]Keyring{
		"does not list this key":  {File: maker.File},
		"ssh-agent has no key":    {Agent: signaturetest.Agent(t, maker)},
		"no ssh-agent is running": {},
		"cannot use this SSH key": {File: writeFile(t, []byte("not a key"))},
	} {
		_, err := r.Pen("checker", ring)
		expectError(t, err, want)
	}
	_, err := r.Pen("stranger", Keyring{File: maker.File})
	expectError(t, err, "not among the job's approvers")
	expectError(t, r.Add("third", maker.Public), "have the same key")
	expectError(t, r.Add("third", "key.pub"), "not an SSH public key")
}

func TestALockedKeyIsTakenFromTheAgentOrAskedFor(t *testing.T) {
	_, private, _ := ed25519.GenerateKey(nil)
	key := signaturetest.KeyOf(t, private, "open sesame")
	r := rosterOf(t, map[string]signaturetest.Key{"checker": key})
	socket := signaturetest.Agent(t, key)
	ask := func(string) ([]byte, error) { return []byte("open sesame"), nil }
	for _, ring := range []Keyring{
		{File: key.File, Agent: socket},
		{File: writeFile(t, []byte(key.Public)), Agent: socket},
		{File: key.File, Passphrase: ask},
	} {
		if err := r.Verify("checker", purpose, []byte(content), signAs(t, r, "checker", ring)); err != nil {
			t.Error(err)
		}
	}
	_, err := r.Pen("checker", Keyring{File: key.File})
	expectError(t, err, "load it with ssh-add")
}
