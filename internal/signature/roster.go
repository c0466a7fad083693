package signature

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"

	"github.com/tieout-dev/tieout/internal/words"
)

// Roster lists who may sign, and with which keys. No key belongs to two people.
// An empty one takes any name at its word.
type Roster []Person

// Person is a name and the public keys that go with it.
type Person struct {
	Name string
	keys []ssh.PublicKey
}

// SameName reports whether two names are one person's, whatever their case and spacing.
func SameName(a, b string) bool {
	return a == b || strings.EqualFold(strings.Join(strings.Fields(a), " "), strings.Join(strings.Fields(b), " "))
}

// Add gives a person a key, written as in a .pub file.
func (r *Roster) Add(name, publicKey string) error {
	key, _, options, rest, err := ssh.ParseAuthorizedKey([]byte(publicKey))
	if err != nil || len(options) > 0 || len(bytes.TrimSpace(rest)) > 0 {
		// The text is not repeated, since it may be a private key.
		return errors.New("this is not an SSH public key; give the one line of a .pub file, such as ssh-ed25519 AAAA")
	}
	if _, isCertificate := key.(*ssh.Certificate); isCertificate || key.Type() == "ssh-dss" {
		return fmt.Errorf("a key of type %s cannot sign here; give a plain Ed25519, ECDSA or RSA key", key.Type())
	}
	if strings.TrimSpace(name) == "" {
		return errors.New("a key needs the name of the person who holds it")
	}
	for _, other := range *r {
		if other.key(key.Marshal()) != nil && !SameName(other.Name, name) {
			return fmt.Errorf("%s and %s have the same key, so one person could sign as both; give each their own",
				words.Quote(other.Name), words.Quote(name))
		}
	}
	if r.find(name) == nil {
		*r = append(*r, Person{Name: name})
	}
	person := r.find(name)
	person.keys = append(person.keys, key)
	return nil
}

func (r Roster) find(name string) *Person {
	if at := slices.IndexFunc(r, func(p Person) bool { return SameName(p.Name, name) }); at >= 0 {
		return &r[at]
	}
	return nil
}

// key returns the person's key that has some wire form, or nil.
func (p *Person) key(wire []byte) ssh.PublicKey {
	for _, key := range p.keys {
		if bytes.Equal(key.Marshal(), wire) {
			return key
		}
	}
	return nil
}

// Names returns those of everyone who is listed.
func (r Roster) Names() []string {
	names := make([]string, len(r))
	for i, person := range r {
		names[i] = person.Name
	}
	return names
}

// Verify fails unless the named person signed some content with a key that is listed as
// theirs. An empty roster asks for no signature.
func (r Roster) Verify(name string, namespace Namespace, content []byte, s Signature) error {
	if len(r) == 0 {
		return nil
	}
	person := r.find(name)
	switch {
	case person == nil:
		return fmt.Errorf("%s is not among the approvers", words.Quote(name))
	case s == "":
		return errors.New("there is no signature")
	}
	e, err := s.open()
	if err != nil {
		return err
	}
	key := person.key(e.PublicKey)
	if key == nil {
		return fmt.Errorf("the signature is by a key that is not listed for %s", words.Quote(name))
	}
	// A long list is judged again after each edit, and a digest is far quicker than a signature.
	proof := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", s, namespace, content))
	if _, known := proven.Load(proof); known {
		return nil
	}
	if err := e.verify(key, namespace, content); err != nil {
		return err
	}
	proven.Store(proof, true)
	return nil
}

// proven has a digest of each signature that was found good, with what it signs.
var proven sync.Map

// AllowedSigners returns the roster as the file that ssh-keygen -Y verify takes with -f.
// Two rosters with the same names and keys give the same text.
func (r Roster) AllowedSigners() []byte {
	var lines []string
	for _, person := range r {
		for _, key := range person.keys {
			lines = append(lines, `"`+person.Name+`" `+string(ssh.MarshalAuthorizedKey(key)))
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), ""))
}

// Fingerprints returns those of a person's keys, in order. It is nil for one who is not listed.
func (r Roster) Fingerprints(name string) (prints []string) {
	if person := r.find(name); person != nil {
		for _, key := range person.keys {
			prints = append(prints, ssh.FingerprintSHA256(key))
		}
	}
	slices.Sort(prints)
	return slices.Compact(prints)
}
