package rules

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// stylesheet runs XSLT over batches of records, and reads its output as a feed.
type stylesheet struct {
	gate
	path    string
	records string // their path in its output
	// size is how many records make a batch, or 0 if the job does not say. Then a
	// stylesheet that may number, group or cross-refer records gets them all at once.
	size int
	// How rows are shown to it, where there is no feed to show.
	root, row  string
	attributes bool
}

// How much XML a stylesheet gets at once, unless the job says how to batch it.
// xsltproc takes about twelve times as much memory.
const (
	batchBytes    = 4 << 20
	mostUnbatched = 256 << 20
)

func parseXSLT(node *yamlfile.Node) (filter, error) {
	s := &stylesheet{root: "rows", row: "row"}
	read := yamlfile.String(&s.path)
	if !yamlfile.IsText(node) {
		fields := map[string]yamlfile.Reader{
			"path":       read,
			"records":    yamlfile.String(&s.records),
			"batch":      yamlfile.Parsed(&s.size, parseBatch),
			"root":       yamlfile.String(&s.root),
			"row":        yamlfile.String(&s.row),
			"attributes": yamlfile.Bool(&s.attributes),
		}
		read = func(node *yamlfile.Node) error { return yamlfile.Fields(node, fields) }
	}
	err := read(node)
	if err == nil && s.path == "" {
		err = errors.New("name the stylesheet, as in xslt: vendor.xsl")
	}
	return s, err
}

func parseBatch(text string) (int, error) {
	if text == "all" {
		return math.MaxInt, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n > 0 {
		return n, nil
	}
	return 0, fmt.Errorf("%s is not a batch; give a number of records, or all", words.Quote(text))
}

// batch is one run of the stylesheet.
type batch struct {
	origin table.Origin // of its first entry
	xml    []byte
	// entries are its records, and between them the rows that the step does not apply to.
	entries []entry
	records int

	output   []byte
	messages []string
}

type entry struct {
	origin table.Origin
	line   int
	passed []table.Cell // nil for a record
}

func (t *transformation) full(b *batch) bool {
	if t.size > 0 {
		return b.records >= t.size
	}
	return t.alone && len(b.xml) >= batchBytes
}

// admit refuses a document that only the job can say is safe to divide, or to hold whole.
func (t *transformation) admit(bytes int) error {
	if t.size > 0 || t.alone || bytes <= mostUnbatched {
		return nil
	}
	return fmt.Errorf(
		"the stylesheet would get over %d MiB of XML, and need twelve times that in memory; "+
			"if it treats each record on its own, write xslt: {path: %s, batch: 10000}, and otherwise batch: all",
		mostUnbatched>>20, t.path)
}

// transformation is a stylesheet at work.
type transformation struct {
	*stylesheet
	ctx       context.Context
	processor *processor
	alone     bool // no record's output depends on another record
	waiting   []*batch
	collector collector
}

// apply takes the input through some steps, of which the stylesheet is the last.
func (s *stylesheet) apply(
	ctx context.Context,
	input *table.Table,
	steps []step,
	source Source,
	env *Env,
) (*program, *table.Table, error) {
	own := steps[len(steps)-1]
	if source.Feeds != nil && own.when != nil {
		err := errors.New("a stylesheet that reads the feed itself has no rows to test; put the condition in the stylesheet")
		return nil, nil, own.fault(err)
	}
	path := namedIn(own.File, s.path)
	processor, err := newProcessor(path)
	if err != nil {
		return nil, nil, own.fault(err)
	}
	defer processor.close()
	p, err := newProgram(ctx, Source{Table: input, Partial: source.Partial}, steps, env)
	if err != nil {
		return nil, nil, err
	}
	t := &transformation{
		stylesheet: s,
		ctx:        ctx,
		processor:  processor,
		collector:  collector{sheet: path, records: s.records, passed: names(p.last)},
	}
	total := p.newTally()
	if source.Feeds == nil {
		err = t.transformRows(p, &total)
	}
	for i := 0; i < len(source.Feeds) && err == nil; i++ {
		err = t.transformFeed(source.Feeds[i], &total.counts[0])
	}
	var made *table.Table
	if err == nil {
		made, err = t.collector.table(ctx, input, source.Feeds)
	}
	if err != nil {
		t.collector.close()
		p.close()
		return nil, nil, err
	}
	total.counts[len(steps)].in = t.collector.rows
	p.tallies = []tally{total}
	// Rows show a null as an empty element, so only a feed's own XML still tells the two apart.
	if source.Feeds != nil {
		made.Tells = table.TellsAbsent
	}
	return p, made, nil
}

// add queues a batch, and runs the queue once there is one for each core, or as many as fit in half of the budget.
func (t *transformation) add(b *batch) error {
	const bytesForEach = 16 * batchBytes // with what xsltproc takes
	t.waiting = append(t.waiting, b)
	if len(t.waiting) < parallel.Workers() && scratch.Shares(2*bytesForEach*int64(len(t.waiting)+1)) == 1 {
		return nil
	}
	return t.flush()
}

func (t *transformation) flush() error {
	batches := t.waiting
	t.waiting = nil
	err := parallel.Each(len(batches), func(i int) (err error) {
		b := batches[i]
		b.output, b.messages, err = t.processor.run(t.ctx, b.xml)
		return t.blame(b, err)
	})
	if err != nil {
		return err
	}
	for _, b := range batches {
		if err := t.collector.add(t.ctx, b); err != nil {
			return t.blame(b, err)
		}
	}
	return nil
}

// blame gives an error the stylesheet, and the place of its batch.
func (t *transformation) blame(b *batch, err error) error {
	if err == nil {
		return nil
	}
	first := b.first()
	return fmt.Errorf("%s: on the records from %s: %w", t.collector.sheet, first.origin.At(first.line), err)
}

// first returns the first record, or else the top of the file.
func (b *batch) first() entry {
	if at := slices.IndexFunc(b.entries, func(e entry) bool { return e.passed == nil }); at >= 0 {
		return b.entries[at]
	}
	return entry{origin: b.origin, line: 1}
}

// finish runs the last batches of a file. If there were several, it makes sure
// that what they have in common yields no rows, which each would have repeated.
func (t *transformation) finish(batches int, common []byte) error {
	if err := t.flush(); err != nil || batches < 2 {
		return err
	}
	output, _, err := t.processor.run(t.ctx, common)
	// A stylesheet may well refuse a feed with no records, and then it makes no rows of one.
	if err == nil && t.collector.hasRecords(t.ctx, output) {
		return fmt.Errorf(
			"%s: it makes rows from something other than the repeating record, and each batch would repeat them; "+
				"write xslt: {path: %s, batch: all}",
			t.collector.sheet, t.path)
	}
	return t.ctx.Err()
}

// transformRows shows the stylesheet the rows that come out of a program.
func (t *transformation) transformRows(p *program, total *tally) error {
	form := t.rowForm(names(p.last))
	mark := p.marks[&t.gate]
	t.alone = treatsRecordsAlone(t.collector.sheet, "/"+xmlName(t.root)+"/"+form.row)
	var b *batch
	batches := 0
	send := func() error {
		full := b
		full.xml = append(full.xml, form.end...)
		b = nil
		batches++
		return t.add(full)
	}
	err := p.walk(t.ctx, p.chain(len(p.stages), func(w *worker) error {
		if b != nil && t.full(b) {
			if err := send(); err != nil {
				return fatal{err}
			}
		}
		if b == nil {
			b = &batch{origin: w.origin, xml: []byte(form.start)}
		}
		if !w.marked(mark) {
			b.entries = append(b.entries, entry{w.origin, w.line, w.keep(p.last)})
			return nil
		}
		b.xml = form.append(b.xml, w.gather(p.last))
		b.entries = append(b.entries, entry{origin: w.origin, line: w.line})
		b.records++
		if err := t.admit(len(b.xml)); err != nil {
			return fatal{fmt.Errorf("%s: %w", w.origin, err)}
		}
		return nil
	}, nil), total.add)
	if err == nil && b != nil {
		err = send()
	}
	if err != nil {
		return err
	}
	return t.finish(batches, []byte(form.start+form.end))
}
