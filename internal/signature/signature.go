// Package signature signs content with an SSH key, and checks it against listed public keys.
// Signatures have OpenSSH's SSHSIG form, so ssh-keygen -Y verify checks them too.
package signature

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/pem"
	"errors"

	"golang.org/x/crypto/ssh"
)

// Signature is an SSHSIG in base64, on one line. It is empty where a name is only claimed.
type Signature string

// Namespace says what a signature is for, so that one made for one purpose serves no other.
type Namespace string

const (
	magic       = "SSHSIG"
	formVersion = 1
	hashName    = "sha512"
)

// envelope is a signature, and signed what its key signs. Each follows the magic word.
type (
	envelope struct {
		Version             uint32
		PublicKey           []byte
		Namespace, Reserved string
		HashName            string
		Signature           []byte
	}
	signed struct {
		Namespace, Reserved string
		HashName            string
		Hash                []byte
	}
)

var (
	errMalformed = errors.New("the signature is malformed")
	errContent   = errors.New("the signature is of something else")
)

func message(namespace Namespace, hash string, content []byte) ([]byte, error) {
	what := signed{Namespace: string(namespace), HashName: hash}
	switch hash {
	case "sha512":
		sum := sha512.Sum512(content)
		what.Hash = sum[:]
	case "sha256":
		sum := sha256.Sum256(content)
		what.Hash = sum[:]
	default:
		return nil, errMalformed
	}
	return append([]byte(magic), ssh.Marshal(what)...), nil
}

func sign(signer ssh.Signer, namespace Namespace, content []byte) (Signature, error) {
	data, err := message(namespace, hashName, content)
	if err != nil {
		return "", err
	}
	var made *ssh.Signature
	// An RSA key would otherwise sign with SHA-1, which SSHSIG forbids.
	if chooser, ok := signer.(ssh.AlgorithmSigner); ok && signer.PublicKey().Type() == ssh.KeyAlgoRSA {
		made, err = chooser.SignWithAlgorithm(rand.Reader, data, ssh.KeyAlgoRSASHA512)
	} else {
		made, err = signer.Sign(rand.Reader, data)
	}
	if err != nil {
		return "", err
	}
	blob := ssh.Marshal(envelope{
		Version:   formVersion,
		PublicKey: signer.PublicKey().Marshal(),
		Namespace: string(namespace),
		HashName:  hashName,
		Signature: ssh.Marshal(made),
	})
	return Signature(base64.StdEncoding.EncodeToString(append([]byte(magic), blob...))), nil
}

func (s Signature) open() (e envelope, err error) {
	blob, err := base64.StdEncoding.DecodeString(string(s))
	blob, marked := bytes.CutPrefix(blob, []byte(magic))
	if err != nil || !marked || ssh.Unmarshal(blob, &e) != nil || e.Version != formVersion {
		return e, errMalformed
	}
	return e, nil
}

// verify checks that the envelope holds a key's signature of some content.
func (e envelope) verify(key ssh.PublicKey, namespace Namespace, content []byte) error {
	var made ssh.Signature
	if ssh.Unmarshal(e.Signature, &made) != nil || made.Format == ssh.KeyAlgoRSA {
		return errMalformed
	}
	data, err := message(namespace, e.HashName, content)
	if err != nil {
		return err
	}
	if e.Namespace != string(namespace) || key.Verify(data, &made) != nil {
		return errContent
	}
	return nil
}

// Fingerprint names the key that the signature says made it, as ssh-keygen -l does. It checks nothing.
func (s Signature) Fingerprint() string {
	e, err := s.open()
	if err != nil {
		return ""
	}
	key, err := ssh.ParsePublicKey(e.PublicKey)
	if err != nil {
		return ""
	}
	return ssh.FingerprintSHA256(key)
}

// Armored returns the signature as the file that ssh-keygen -Y verify reads.
func (s Signature) Armored() []byte {
	blob, _ := base64.StdEncoding.DecodeString(string(s)) // ssh-keygen refuses what is left of a malformed one
	return pem.EncodeToMemory(&pem.Block{Type: "SSH SIGNATURE", Bytes: blob})
}
