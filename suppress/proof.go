package suppress

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// proof says which row of a table is evidence for a verdict.
type proof struct {
	table string
	match *rules.Match
	// when is a further condition on the rows that match.
	when condition
	// mentioned are the names in all its formulas.
	mentioned []string
	node      *yamlfile.Node
}

func parseProof(file string, node *yamlfile.Node) (*proof, error) {
	p := &proof{when: always(), node: node}
	lookup := yamlfile.Map()
	lookup.Line = node.Line
	keep := func(name string) yamlfile.Reader {
		return func(value *yamlfile.Node) error {
			yamlfile.Set(lookup, name, value).Line = value.Line
			return nil
		}
	}
	fields := map[string]yamlfile.Reader{"table": keep("table"), "match": keep("match"), "when": p.when.read}
	err := yamlfile.Fields(node, fields)
	if err != nil {
		return nil, err
	}
	if p.match, err = rules.ParseMatch(file, lookup); err != nil {
		return nil, err
	}
	p.table = yamlfile.Clone(yamlfile.Get(lookup, "table")).Value
	p.mentioned = slices.Clone(p.when.syntax.Names())
	return p, yamlfile.Pairs(yamlfile.Get(lookup, "match"), func(_, value *yamlfile.Node) error {
		var syntax *formula.Syntax
		err := yamlfile.Parsed(&syntax, formula.Parse)(value)
		if err == nil {
			p.mentioned = append(p.mentioned, syntax.Names()...)
		}
		return err
	})
}

// prover is a proof made ready for one result.
type prover struct {
	finder *rules.Finder
	when   *Test
	// table is the job's name for it. inDatabase is set if its rows have no order, and so no line.
	table      string
	inDatabase bool
}

func (p *proof) bind(ctx context.Context, s Subject, env rules.Env) (*prover, error) {
	v := newVocabulary(s, p.mentioned)
	finder, err := p.match.Bind(ctx, v.scope(), rules.Naming{Slot: columnSlot, Columns: s.Result.ColumnNames()}, env)
	if err != nil {
		return nil, err
	}
	// The condition sees the table's row too, as proof.NAME, TABLE.NAME or just NAME.
	first := len(v.names)
	readings := make([]table.Reading, len(finder.Columns))
	for _, prefix := range []string{"proof.", p.table + ".", ""} {
		for column, name := range finder.Columns {
			v.add(prefix+name, func(c *cursor) (table.Cell, *table.Reading) { return c.evidence[column], &readings[column] })
		}
	}
	when, err := v.compile(p.when.syntax)
	if err != nil {
		return nil, yamlfile.At(p.when.node, err)
	}
	source, err := env.Table(ctx, p.table)
	if err != nil {
		return nil, err
	}
	for _, slot := range when.formula.Slots() {
		if slot < first || source.Batched != nil {
			continue
		}
		column := (slot - first) % len(readings)
		if readings[column], err = env.Reading(source.Whole, column); err != nil {
			return nil, err
		}
	}
	return &prover{finder: finder, when: when, table: p.table, inDatabase: source.InDatabase()}, nil
}

// prove looks for the evidence of some differences, with a query for each batch
// of them. Each gets the claim with its evidence, or else NoProof.
func (p *prover) prove(ctx context.Context, positions []int, claim *Finding, findings []*Finding) (Selection, error) {
	v := p.when.vocabulary
	var probe rules.Probe
	c := v.cursor()
	for _, i := range positions {
		c.move(i)
		_ = p.finder.Want(&probe, c) // finding fails the same way, and is noted
	}
	if err := p.finder.Fetch(ctx); err != nil {
		return Selection{}, err
	}
	unproved := &Finding{Rule: claim.Rule, Verdict: NoProof, Reason: claim.Reason}
	return v.sift(ctx, positions, func() check {
		var probe rules.Probe
		made := map[*rules.Found]*Finding{nil: unproved}
		return func(c *cursor) (bool, error) {
			row, err := p.evidence(&probe, c)
			if err != nil {
				return false, err
			}
			if made[row] == nil {
				made[row] = p.finding(*claim, row)
			}
			findings[c.at] = made[row]
			return false, nil
		}
	})
}

// evidence returns the first row of the table that proves a difference, or nil.
func (p *prover) evidence(probe *rules.Probe, c *cursor) (*rules.Found, error) {
	rows, err := p.finder.Find(probe, c)
	for i := range rows {
		c.evidence = rows[i].Cells
		holds, failure := c.evaluator.Test(p.when.formula, c)
		if holds {
			return &rows[i], nil
		}
		if err == nil {
			err = failure
		}
	}
	return nil, err
}

func (p *prover) finding(claim Finding, row *rules.Found) *Finding {
	claim.EvidenceFrom = p.cite(row)
	for column, cell := range row.Cells {
		if !cell.Blank() {
			claim.Evidence = append(claim.Evidence, Field{p.finder.Columns[column], string(bytes.TrimSpace(cell.Bytes))})
		}
	}
	return &claim
}

// cite says where to look a row up: by its line in a file, or in a database by the values that matched.
func (p *prover) cite(row *rules.Found) string {
	if !p.inDatabase {
		return row.Place.String()
	}
	origin := row.Place.Origin
	if origin.Sheet == "query" {
		origin.Sheet = p.table
	}
	var tests []string
	for _, column := range p.finder.Matched() {
		value := bytes.TrimSpace(row.Cells[column].Bytes)
		tests = append(tests, p.finder.Columns[column]+" = "+words.Quote(string(value)))
	}
	return origin.String() + " where " + strings.Join(tests, " and ")
}
