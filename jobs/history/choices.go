package history

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Choice is an analyst's pick for one field of the golden record. It holds for as
// long as every source's value is the one that the analyst saw.
type Choice struct {
	// Target has the key, the column and the pinned values.
	suppress.Target
	// Source names the winner. If it is empty, Value is the analyst's own.
	Source, Value  string
	Reason, Author string
	Date           time.Time

	node *yamlfile.Node
}

const newChoices = "# Values that analysts chose for the golden record. Edit by hand or with tieout; comments are kept.\n\nversion: 1\n"

// LoadChoices reads a job's choices. A file that does not exist yet has none.
func LoadChoices(j *job.Job) ([]*Choice, error) {
	if j.Path == "" {
		return nil, nil
	}
	_, choices, err := loadChoices(j.ChoicesPath())
	return choices, err
}

func loadChoices(path string) (document *yamlfile.Node, choices []*Choice, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte(newChoices), nil
	}
	if err == nil {
		document, err = yamlfile.Parse(text)
	}
	if err == nil {
		err = yamlfile.Fields(document.Content[0], map[string]yamlfile.Reader{
			"version": yamlfile.Version("1"),
			"choices": yamlfile.Each(func(node *yamlfile.Node) error {
				choices = append(choices, &Choice{node: node})
				return choices[len(choices)-1].read()
			}),
		})
	}
	return document, choices, yamlfile.In(path, err)
}

func (c *Choice) read() error {
	pairs := func(into *[]suppress.Field) yamlfile.Reader {
		return func(node *yamlfile.Node) error {
			return yamlfile.Pairs(node, func(name, value *yamlfile.Node) error {
				return yamlfile.Text(func(text string) error {
					*into = append(*into, suppress.Field{Name: name.Value, Text: text})
					return nil
				})(value)
			})
		}
	}
	err := yamlfile.Fields(c.node, map[string]yamlfile.Reader{
		"key": pairs(&c.Key), "column": yamlfile.String(&c.Column), "values": pairs(&c.Values),
		"source": yamlfile.String(&c.Source), "value": yamlfile.String(&c.Value),
		"reason": yamlfile.String(&c.Reason), "author": yamlfile.String(&c.Author), "date": yamlfile.Parsed(&c.Date, words.ParseDate),
	})
	if err == nil && (c.Source == "") == (yamlfile.Get(yamlfile.Clone(c.node), "value") == nil) {
		err = errors.New("a choice needs either the source that wins, or a value")
	}
	return cmp.Or(err, c.check())
}

func (c *Choice) check() error {
	var holders []string
	for _, value := range c.Values {
		holders = append(holders, value.Name)
	}
	switch {
	case len(c.Key) == 0 || c.Column == "" || len(c.Values) == 0:
		return errors.New("a choice needs a key, a column, and the values that it was made among")
	case c.Source != "" && !slices.Contains(holders, c.Source):
		return fmt.Errorf("there is no source %s with this field; %s", words.Quote(c.Source), words.Suggest(c.Source, holders))
	case strings.TrimSpace(c.Reason) == "":
		return errors.New("a choice needs a reason; say why this value is the right one")
	}
	return nil
}

// render writes the choice over the node of one that it replaces, and so keeps its comments.
func (c *Choice) render(node *yamlfile.Node) {
	pairs := func(fields []suppress.Field) *yamlfile.Node {
		node := yamlfile.Inline(yamlfile.Map())
		for _, field := range fields {
			yamlfile.Set(node, field.Name, yamlfile.Scalar(field.Text))
		}
		return node
	}
	source, value := yamlfile.Scalar(c.Source), yamlfile.Scalar(c.Value)
	if c.Source == "" {
		source = nil
	} else {
		value = nil
	}
	yamlfile.Set(node, "key", pairs(c.Key))
	yamlfile.Set(node, "column", yamlfile.Scalar(c.Column))
	yamlfile.Set(node, "values", pairs(c.Values))
	yamlfile.Set(node, "source", source)
	yamlfile.Set(node, "value", value)
	yamlfile.Set(node, "reason", yamlfile.Scalar(c.Reason))
	yamlfile.Set(node, "author", yamlfile.Scalar(c.Author))
	yamlfile.Set(node, "date", yamlfile.Bare(c.Date.Format(time.DateOnly)))
	c.node = node
}

func byField(a, b *Choice) int {
	return cmp.Or(slices.CompareFunc(a.Key, b.Key, func(x, y suppress.Field) int { return strings.Compare(x.Text, y.Text) }), strings.Compare(a.Column, b.Column))
}

// NewChoice returns a choice for the difference at a position in a review, pinned to
// its values. source names the winner, or is empty for the analyst's own value.
func NewChoice(r *review.Review, difference int, source, value, reason string) (*Choice, error) {
	d := &r.Result.Differences[difference]
	if d.Kind != compare.KindValue {
		return nil, fmt.Errorf("this is a difference of %s; only among different values is there one to choose", d.Kind)
	}
	c := &Choice{Target: suppress.TargetOf(r.Result, r.Result.Inspect(), d, suppress.Pinned), Source: source, Value: value, Reason: reason, Author: r.Author, Date: r.Today}
	return c, c.check()
}

// SaveChoice adds a choice to a job's file, and returns the one for the same field that it replaced, if any.
func SaveChoice(j *job.Job, choice *Choice) (replaced *Choice, err error) {
	return editChoices(j, choice, true)
}

// RemoveChoice takes the choice for the same field out of a job's file, and returns it if there was one.
func RemoveChoice(j *job.Job, choice *Choice) (removed *Choice, err error) {
	return editChoices(j, choice, false)
}

// editChoices reads the file anew under a lock, so that nobody else's choices are lost.
func editChoices(j *job.Job, choice *Choice, add bool) (old *Choice, err error) {
	if j.Path == "" {
		return nil, errors.New("only a job has a golden record; save these files as one with tieout init")
	}
	path := j.ChoicesPath()
	err = atomicfile.Locked(path, func() error {
		document, choices, err := loadChoices(path)
		if err != nil {
			return err
		}
		node, added := yamlfile.Map(), *choice
		if at := slices.IndexFunc(choices, func(c *Choice) bool { return byField(c, choice) == 0 }); at >= 0 {
			old, node = choices[at], yamlfile.Clone(choices[at].node)
			choices = slices.Delete(choices, at, at+1)
		}
		if add {
			added.render(node)
			choices = append(choices, &added)
		}
		slices.SortStableFunc(choices, byField)
		list := yamlfile.List()
		for _, c := range choices {
			list.Content = append(list.Content, yamlfile.Clone(c.node))
		}
		yamlfile.Set(document.Content[0], "choices", list)
		return atomicfile.Write(path, func(w io.Writer) error {
			text, err := yamlfile.Format(document)
			if err == nil {
				_, err = w.Write(text)
			}
			return err
		})
	})
	return old, err
}
