// Package signaturetest makes SSH keys and agents for tests.
package signaturetest

import (
	"crypto"
	"crypto/ed25519"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// Key is a pair of keys.
type Key struct {
	// Public is the line that a job lists, and File holds the private key.
	Public, File string

	private crypto.Signer
}

// NewKey makes an Ed25519 key.
func NewKey(t testing.TB) Key {
	t.Helper()
	_, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	return KeyOf(t, private, "")
}

// KeyOf writes a private key to a file, under a passphrase unless that is empty.
func KeyOf(t testing.TB, private crypto.Signer, passphrase string) Key {
	t.Helper()
	block, err := ssh.MarshalPrivateKey(private, "")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte(passphrase))
	}
	must(t, err)
	public, err := ssh.NewPublicKey(private.Public())
	must(t, err)
	key := Key{File: filepath.Join(t.TempDir(), "key"), private: private}
	key.Public = strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public)))
	must(t, os.WriteFile(key.File, pem.EncodeToMemory(block), 0o600))
	return key
}

// Agent serves some keys until the test ends, and returns its socket.
func Agent(t testing.TB, keys ...Key) string {
	t.Helper()
	ring := agent.NewKeyring()
	for _, key := range keys {
		must(t, ring.Add(agent.AddedKey{PrivateKey: key.private}))
	}
	// The test's own folder may have too long a name for a socket.
	folder, err := os.MkdirTemp("", "agent") //nolint:usetesting // see above
	must(t, err)
	listener, err := net.Listen("unix", filepath.Join(folder, "socket"))
	must(t, err)
	t.Cleanup(func() {
		_ = listener.Close()
		_ = os.RemoveAll(folder)
	})
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				_ = agent.ServeAgent(ring, connection) // it ends when the client hangs up
				_ = connection.Close()
			}()
		}
	}()
	return listener.Addr().String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
