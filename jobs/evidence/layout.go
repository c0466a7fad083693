// Package evidence packs a sign-off and all that its runs hold into one zip file,
// and verifies such a pack elsewhere by repeating them.
//
// A signature covers the record, the record has a seal of each run, and a run has the
// SHA-256 of its files. So nothing that decides the answer is taken from the manifest.
package evidence

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/store"
)

const packVersion = 1

// The members that every pack has.
const (
	manifestName = "pack.json"
	recordName   = "signed.json"
	readMeName   = "README.txt"
	documentName = "sign-off.pdf"
)

// Basis is what a run is repeated from.
type Basis string

// The bases.
const (
	FromFiles Basis = "its files"
	// FromRows is each source's rows as the run kept them, after its rules.
	FromRows Basis = "its kept rows"
)

// manifest is what a pack says of itself. It is stored as JSON by the names of its fields.
type manifest struct {
	Version  int
	Packed   time.Time
	PackedBy string
	// Release is that of the tieout that packed it.
	Release string

	SignOff            int
	Prepared, Reviewed *signoff.Stamp `json:",omitempty"`
	// Void is what voided it when it was packed.
	Void []string `json:",omitempty"`
	// Runs go by their numbers.
	Runs map[int]packedRun
	// Copies has the SHA-256 of the members that are only for people to read.
	Copies map[string]string
}

type packedRun struct {
	Basis Basis
	// Why says what keeps it from being repeated from its files.
	Why string `json:",omitempty"`
	// Parts name its blobs.
	Parts []store.Hash
}

func folderOf(date time.Time) string { return "runs/" + date.Format(time.DateOnly) + "/" }

func summaryName(date time.Time) string { return folderOf(date) + "summary.json" }

func partName(hash store.Hash) string { return fmt.Sprintf("parts/%x", hash[:]) }

// inputFolder holds the files of one source or table of a run.
func inputFolder(date time.Time, source string) string {
	return folderOf(date) + "inputs/" + localName(source)
}

func inputName(date time.Time, input store.Input) string {
	return inputFolder(date, input.Source) + "/" + localName(input.Path)
}

// localName makes any path one that stays below a folder, on any system.
func localName(recorded string) string {
	slashed := strings.NewReplacer(`\`, "/", ":", "_").Replace(filepath.ToSlash(recorded))
	return path.Clean("/" + slashed)[1:]
}

// derived returns the members that say again, for people and for ssh-keygen, what is signed and sealed.
func derived(ctx context.Context, h *history.History, s *signoff.SignOff) (map[string][]byte, error) {
	members := map[string][]byte{}
	roster, err := s.Approvers()
	if err != nil {
		return nil, err
	}
	for _, stamp := range s.Stamps() {
		name := "signatures/" + string(stamp.Role) + ".txt"
		members[name] = s.Statement(stamp)
		if len(roster) > 0 {
			members[name+".sig"] = stamp.Signature.Armored()
			members["signatures/allowed_signers"] = roster.AllowedSigners()
		}
	}
	for _, day := range s.Sealed() {
		run := day.Find(h)
		name := func(path string) string { return folderOf(day.Date) + localName(filepath.Base(path)) }
		if members[name(s.Job+job.Suffix)], err = h.JobText(ctx, run); err != nil {
			return nil, err
		}
		lists, err := h.ListsOf(ctx, run)
		if err != nil {
			return nil, err
		}
		for list, text := range lists {
			members[name(s.Job+"."+list+".yaml")] = text
		}
	}
	return members, nil
}

const readMe = `This is an evidence pack, written by tieout. To check it, and to repeat its runs:

    tieout verify PACK.zip

That needs nothing but this file. It answers YES or NO, and runs no command, query or
stylesheet that the pack names. Add -o verified.pdf for the sign-off document, made anew
from what was signed.

sign-off.pdf   A copy of that document, for reading. No signature covers this copy.
signed.json    What was signed: the days, a seal of each run, the job and its decisions.
signatures/    What each person stated and, if the job lists approvers, their SSH signature.
runs/DATE/     The job and its lists as each run had them, and the files that it read.
parts/         The rest of each run: its rows, differences and verdicts.

A name without a signature is only a claim. A signature shows that the holder of a key
signed; compare the key's fingerprint with one that you have from its holder.
`
