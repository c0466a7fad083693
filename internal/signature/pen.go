package signature

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/tieout-dev/tieout/internal/words"
)

// Keyring says where a person's private key is.
type Keyring struct {
	// File is a private key, or a public one whose private half the agent holds. It may be empty.
	File string
	// Agent is the socket of an ssh-agent, or empty.
	Agent string
	// Passphrase asks for that of a file whose key the agent lacks. It is nil where nobody can be asked.
	Passphrase func(file string) ([]byte, error)
}

// Pen signs in one person's name.
type Pen struct {
	// Name is spelt as the roster has it.
	Name string

	signer ssh.Signer
	agent  io.Closer
}

// Pen finds a key that is listed for the named person. Close it when done. That of an
// empty roster needs no key, and makes empty signatures.
func (r Roster) Pen(name string, ring Keyring) (*Pen, error) {
	if len(r) == 0 {
		return &Pen{Name: name}, nil
	}
	person := r.find(name)
	if person == nil {
		return nil, fmt.Errorf("%s is not among the job's approvers, who are %s; "+
			"say who you are with --author or TIEOUT_AUTHOR", words.Quote(name), words.QuoteAll(r.Names()))
	}
	if ring.File == "" {
		return ring.fromAgent(person)
	}
	return ring.fromFile(person)
}

func (ring Keyring) fromAgent(person *Person) (*Pen, error) {
	const remedy = "load the key with ssh-add, or name its private file with --ssh-key or TIEOUT_SSH_KEY"
	if ring.Agent == "" {
		return nil, fmt.Errorf("the job needs the signature of %s, and no ssh-agent is running; %s",
			words.Quote(person.Name), remedy)
	}
	connection, err := net.Dial("unix", ring.Agent)
	if err != nil {
		return nil, fmt.Errorf("cannot reach ssh-agent (%w); %s", err, remedy)
	}
	signers, err := agent.NewClient(connection).Signers()
	for _, signer := range signers {
		if person.key(signer.PublicKey().Marshal()) != nil {
			return &Pen{Name: person.Name, signer: signer, agent: connection}, nil
		}
	}
	_ = connection.Close()
	if err != nil {
		return nil, fmt.Errorf("ssh-agent did not list its keys (%w); %s", err, remedy)
	}
	return nil, fmt.Errorf("ssh-agent has no key that the job lists for %s; %s", words.Quote(person.Name), remedy)
}

func (ring Keyring) fromFile(person *Person) (*Pen, error) {
	text, err := os.ReadFile(ring.File)
	if err != nil {
		return nil, fmt.Errorf("cannot read the SSH key: %w", err)
	}
	unlisted := fmt.Errorf("%s: the job does not list this key for %s; sign with one that it does",
		ring.File, words.Quote(person.Name))
	fromAgent := func(public ssh.PublicKey) (*Pen, error) {
		if person.key(public.Marshal()) == nil {
			return nil, unlisted
		}
		return ring.fromAgent(&Person{Name: person.Name, keys: []ssh.PublicKey{public}})
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey(text); err == nil {
		return fromAgent(public)
	}
	signer, err := ssh.ParsePrivateKey(text)
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		if locked.PublicKey != nil {
			if pen, err := fromAgent(locked.PublicKey); err == nil || errors.Is(err, unlisted) {
				return pen, err
			}
		}
		signer, err = ring.unlock(text)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: cannot use this SSH key: %w", ring.File, err)
	case person.key(signer.PublicKey().Marshal()) == nil:
		return nil, unlisted
	}
	return &Pen{Name: person.Name, signer: signer}, nil
}

func (ring Keyring) unlock(text []byte) (ssh.Signer, error) {
	if ring.Passphrase == nil {
		return nil, errors.New("it has a passphrase, which cannot be asked for here; load it with ssh-add")
	}
	passphrase, err := ring.Passphrase(ring.File)
	if err != nil {
		return nil, err
	}
	return ssh.ParsePrivateKeyWithPassphrase(text, passphrase)
}

// Sign signs some content.
func (p *Pen) Sign(namespace Namespace, content []byte) (Signature, error) {
	if p.signer == nil {
		return "", nil
	}
	made, err := sign(p.signer, namespace, content)
	if err != nil {
		return "", fmt.Errorf("the SSH key of %s did not sign: %w", words.Quote(p.Name), err)
	}
	return made, nil
}

// Close lets go of the agent.
func (p *Pen) Close() {
	if p.agent != nil {
		_ = p.agent.Close()
	}
}
