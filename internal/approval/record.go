package approval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Namespace is that of the signatures of stamps.
const Namespace signature.Namespace = "tieout-approval"

// Stamp is one person's submission, approval or rejection of some content.
type Stamp struct {
	By     string
	Date   time.Time
	Reason string
	// Job is the name of the job that it was given in, and Content the digest of what it was given to.
	Job, Content string
	Signature    signature.Signature
}

// Statement is what the stamp's key signs. Signatures outlast releases, so its form is frozen.
func (s *Stamp) Statement(state State, content []byte) []byte {
	const form = "%s by %+q on %s\njob: %+q\nremark: %+q\n\n%s"
	return fmt.Appendf(nil, form, state, s.By, s.Date.Format(time.DateOnly), s.Job, s.Reason, content)
}

// Record is what is kept beside a decision, in its own file.
type Record struct {
	// Editors changed it after its author.
	Editors []string
	// Submitted is a preparer's, where they sign.
	Submitted          *Stamp
	Approved, Rejected *Stamp
}

// IsStamped reports whether anyone has submitted, approved or rejected the decision.
func (r Record) IsStamped() bool { return r.Submitted != nil || r.Approved != nil || r.Rejected != nil }

// The fields of a record.
const (
	EditorsField   = "edited_by"
	submittedField = "submitted"
	approvedField  = "approved"
	rejectedField  = "rejected"
)

// IsField reports whether a name is that of a field of a record.
func IsField(name string) bool {
	return name == EditorsField || name == submittedField || name == approvedField || name == rejectedField
}

// Fields read a record from among the fields of its decision.
func (r *Record) Fields() map[string]yamlfile.Reader {
	return map[string]yamlfile.Reader{
		EditorsField:   yamlfile.Strings(&r.Editors),
		submittedField: readStamp(&r.Submitted),
		approvedField:  readStamp(&r.Approved),
		rejectedField:  readStamp(&r.Rejected),
	}
}

func readStamp(into **Stamp) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		s := &Stamp{}
		*into = s
		err := yamlfile.Fields(node, map[string]yamlfile.Reader{
			"by":        yamlfile.String(&s.By),
			"date":      yamlfile.Parsed(&s.Date, words.ParseDate),
			"reason":    yamlfile.String(&s.Reason),
			"job":       yamlfile.String(&s.Job),
			"content":   yamlfile.String(&s.Content),
			"signature": yamlfile.String((*string)(&s.Signature)),
		})
		if err == nil && (strings.TrimSpace(s.By) == "" || s.Content == "") {
			err = errors.New("this is not as tieout approve and tieout reject write it; remove it, and use those")
		}
		return err
	}
}

// Render writes the record into the mapping of its decision. It goes before the date, where
// there is one: git cannot merge a line that is added last with an item that is added after it.
func (r Record) Render(mapping *yamlfile.Node) {
	own := yamlfile.Map()
	for _, name := range []string{EditorsField, submittedField, approvedField, rejectedField} {
		yamlfile.Set(mapping, name, nil)
	}
	if len(r.Editors) > 0 {
		yamlfile.Set(own, EditorsField, yamlfile.InlineList(r.Editors))
	}
	yamlfile.Set(own, submittedField, r.Submitted.node())
	yamlfile.Set(own, approvedField, r.Approved.node())
	yamlfile.Set(own, rejectedField, r.Rejected.node())
	at := 0
	for at < len(mapping.Content) && mapping.Content[at].Value != "date" {
		at += 2
	}
	mapping.Content = slices.Insert(mapping.Content, at, own.Content...)
}

func (s *Stamp) node() *yamlfile.Node {
	if s == nil {
		return nil
	}
	node := yamlfile.Inline(yamlfile.Map())
	set := func(name, text string) {
		if text != "" {
			yamlfile.Set(node, name, yamlfile.Scalar(text))
		}
	}
	set("by", s.By)
	yamlfile.Set(node, "date", yamlfile.Bare(s.Date.Format(time.DateOnly)))
	set("reason", s.Reason)
	set("job", s.Job)
	set("content", s.Content)
	set("signature", string(s.Signature))
	return node
}

// EditedBy returns the record of a decision that some people have changed, which voids what was
// said of it. Its author is no editor.
func (r Record) EditedBy(author string, names ...string) Record {
	editors := slices.Clone(r.Editors)
	for _, name := range names {
		if name != "" && !signature.SameName(name, author) && !Among(editors, name) {
			editors = append(editors, name)
		}
	}
	return Record{Editors: editors}
}

// Mark gives a decision another record, provided that it is still as someone saw it.
type Mark struct {
	ID string
	// Content is the digest of what they saw, and Rejected any rejection that it had then.
	Content  string
	Rejected *Stamp
	Record   Record
}

// Check fails if the decision is no longer as it was seen.
func (m Mark) Check(d Decision) error {
	switch {
	case m.Content != signature.Digest(d.Content):
		return errors.New("it was edited meanwhile; look at it again")
	case d.Rejected != nil && (m.Rejected == nil || *m.Rejected != *d.Rejected):
		return fmt.Errorf("%s rejected it meanwhile; look at it again", d.Rejected.By)
	}
	return nil
}
