package job

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

const approvedSuffix = ".approved.yaml"

// ApprovedPath is the file that holds the job as it was last approved, if it requires approval.
func (j *Job) ApprovedPath() string { return stem(j.Path) + approvedSuffix }

// anchorPath is a copy of that file which version control leaves alone. What the shared one
// says is believed only if it follows from this, so removing or editing it loosens nothing.
func (j *Job) anchorPath() string {
	return atomicfile.StatePath(j.Path, filepath.Base(j.ApprovedPath()))
}

// ledger is what those files hold. Its versions of the job are as Job.version gives them.
type ledger struct {
	// round counts the approvals, so that an old one cannot be brought back.
	round int
	// approved is the version that was last approved, as record says, or else the first to require approval.
	approved []string
	record   approval.Record
	// tightened, if set, is a later version that needed no approval.
	tightened []string
	proposal  proposal

	// anchored is set if there is an anchor, and overrules if this is it, and the shared file was not believed.
	anchored, overrules bool
}

// proposal is what is known of a change that waits.
type proposal struct {
	approval.Record
	// of is the digest of the text that its last editor put their name to, and reason why.
	of, reason string
}

func (l *ledger) inForce() []string {
	if l.tightened != nil {
		return l.tightened
	}
	return l.approved
}

func (l *ledger) policy(j *Job) approval.Policy {
	return (&Job{Path: j.Path, Approval: approvalIn(l.inForce())}).Policy()
}

func (p proposal) decision(round int, texts []string) approval.Decision {
	text := joinTexts(texts)
	// Approvals outlast releases, so this form is frozen.
	contentBy := func(editors []string) []byte {
		return fmt.Appendf(nil, "job, change %d\n%s: %+q\n\n%s", round, approval.EditorsField, editors, text)
	}
	return approval.Decision{
		Content:   contentBy(p.Editors),
		ContentBy: contentBy,
		Preparers: p.Editors,
		Unclaimed: p.of != signature.Digest(text),
		Record:    p.Record,
	}
}

// decision is the change that led to the approved version.
func (l *ledger) decision() approval.Decision {
	return proposal{Record: l.record, of: signature.Digest(joinTexts(l.approved))}.decision(l.round, l.approved)
}

// readLedger returns the ledger of the job that a file says, or nil if it has none.
func (j *Job) readLedger() (*ledger, error) {
	shared, err := readLedgerAt(j.ApprovedPath())
	if err != nil {
		return nil, err
	}
	var anchor *ledger
	// Whoever is shut out of the folder of state, or of the anchor, has only the shared file to go by.
	if _, err := os.Stat(j.anchorPath()); err == nil {
		anchor, err = readLedgerAt(j.anchorPath())
		if err != nil && (shared == nil || !errors.Is(err, fs.ErrPermission)) {
			return nil, err
		}
	}
	if shared != nil && shared.tightened != nil && j.loosens(shared.approved, shared.tightened) {
		shared.tightened = nil
	}
	switch {
	case anchor == nil:
		return shared, nil
	case shared != nil && j.follows(shared, anchor):
		shared.anchored = true
		return shared, nil
	}
	anchor.anchored, anchor.overrules = true, shared != nil
	return anchor, nil
}

// follows reports whether one ledger can have come of another.
func (j *Job) follows(next, last *ledger) bool {
	policy := last.policy(j)
	switch {
	case !policy.Required:
		return true
	case next.round < last.round:
		return false
	case next.round > last.round && policy.Judge(next.decision()).State == approval.Approved:
		return true
	}
	return !j.loosens(last.inForce(), next.inForce())
}

// loosens reports whether one version of the job is looser than another, or may be.
func (j *Job) loosens(before, after []string) bool {
	if slices.Equal(before, after) {
		return false
	}
	was, _ := j.restored(before) // neither is to be run
	now, _ := j.restored(after)
	return looseningsOf(was, now) != nil || EditedStylesheets(stylesheetsIn(before), stylesheetsIn(after)) != nil
}

func readLedgerAt(path string) (*ledger, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	l := &ledger{}
	document, err := yamlfile.Parse(text)
	if err == nil {
		err = l.read(document.Content[0])
	}
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	if stamp := l.record.Approved; l.approved == nil ||
		stamp != nil && stamp.Content != signature.Digest(l.decision().Content) {
		return nil, fmt.Errorf(
			"%s: this is not the job as it was approved; restore the file, and edit only the job itself",
			path,
		)
	}
	return l, nil
}

func (l *ledger) read(top *yamlfile.Node) error {
	fields := map[string]yamlfile.Reader{
		"version":   yamlfile.Version(formatVersion),
		"change":    yamlfile.Parsed(&l.round, strconv.Atoi),
		"job":       yamlfile.Strings(&l.approved),
		"tightened": yamlfile.Strings(&l.tightened),
		"waiting": func(node *yamlfile.Node) error {
			fields := l.proposal.Fields()
			fields["text"] = yamlfile.String(&l.proposal.of)
			fields["reason"] = yamlfile.String(&l.proposal.reason)
			err := yamlfile.Fields(node, fields)
			l.proposal.Approved = nil // an approved change is no longer here
			return err
		},
	}
	maps.Copy(fields, l.record.Fields())
	return yamlfile.Fields(top, fields)
}

func (l *ledger) text() ([]byte, error) {
	const heading = "# The job as it was last approved. " +
		"tieout writes this file; keep it in version control, and do not edit it."
	document, _ := yamlfile.Parse([]byte(heading + "\n\nversion: " + formatVersion))
	top := document.Content[0]
	setTexts := func(name string, texts []string) {
		for _, text := range texts {
			list := yamlfile.ListAt(top, name)
			list.Content = append(list.Content, yamlfile.Scalar(text))
		}
	}
	yamlfile.Set(top, "change", yamlfile.Bare(strconv.Itoa(l.round)))
	l.record.Render(top)
	setTexts("job", l.approved)
	setTexts("tightened", l.tightened)
	if p := l.proposal; p.of != "" || p.Rejected != nil {
		waiting := yamlfile.MapAt(top, "waiting")
		yamlfile.Set(waiting, "text", yamlfile.Scalar(p.of))
		yamlfile.Set(waiting, "reason", yamlfile.Scalar(p.reason))
		p.Render(waiting)
	}
	return yamlfile.Format(document)
}

// save writes the anchor and the shared file. One that is not believed may be newer, so only a decision replaces it.
func (l *ledger) save(j *Job) error {
	text, err := l.text()
	if err != nil {
		return err
	}
	var errShared error
	if !l.overrules {
		errShared = j.saveCopy(j.ApprovedPath(), text)
	}
	errAnchor := j.saveCopy(j.anchorPath(), text)
	return cmp.Or(errShared, errAnchor)
}

// Record returns the text of the job's ledger, for the log to keep. It is nil if no change would wait.
func (j *Job) Record() ([]byte, error) {
	if j.ledger == nil || !j.ledger.policy(j).Required {
		return nil, nil
	}
	return j.ledger.text()
}

// HasRecord reports whether the job has its approved version, or the copy of that.
func (j *Job) HasRecord() bool { return j.ledger != nil }

// RestoreRecord brings back the copy of the approved version, from what Record returned. Load the job again after it.
func (j *Job) RestoreRecord(text []byte) error { return j.saveCopy(j.anchorPath(), text) }

// saveCopy writes a file that repeats the job, and is no more readable than that.
func (j *Job) saveCopy(path string, text []byte) error {
	if old, _ := os.ReadFile(path); bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), text) {
		return nil
	}
	if err := atomicfile.WriteBytes(path, text); err != nil {
		return err
	}
	for _, original := range append([]string{j.Path}, j.Included...) {
		if err := atomicfile.Restrict(path, original); err != nil {
			return err
		}
	}
	return nil
}
