package query

import (
	"context"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// snapshotRows says how the rows of a snapshot become those of a relation.
type snapshotRows struct {
	// readings and places go with the snapshot's columns, of which only the wanted are read.
	readings       []table.Reading
	places, wanted []int
	// A row of the relation has width values, and starts with first.
	width int
	first []table.Value
}

// addPart adds the rows of a part in order. Each core reads a stretch of them.
func (s *snapshotRows) addPart(ctx context.Context, r *relation, part *table.Part) error {
	blocks, err := blocksOf(part)
	if err != nil {
		return err
	}
	// A small part is not worth a relation of its own.
	if len(blocks) < 2 {
		return s.addBlocks(ctx, r, part, blocks)
	}
	stretches := make([]*relation, parallel.Workers())
	err = parallel.Together(ctx, len(stretches), func(ctx context.Context, i int) error {
		stretches[i] = &relation{}
		from, to := i*len(blocks)/len(stretches), (i+1)*len(blocks)/len(stretches)
		return s.addBlocks(ctx, stretches[i], part, blocks[from:to])
	})
	for _, stretch := range stretches {
		if stretch != nil {
			r.extend(stretch)
		}
	}
	return err
}

func blocksOf(part *table.Part) (blocks []table.Block, _ error) {
	for cursor := part.Rows.Blocks(); ; {
		var block table.Block
		if more, err := cursor.Next(&block); !more || err != nil {
			return blocks, err
		}
		blocks = append(blocks, block)
	}
}

func (s *snapshotRows) addBlocks(ctx context.Context, r *relation, part *table.Part, blocks []table.Block) error {
	var splitter table.Splitter
	var parser table.Parser
	projection := part.Project(s.wanted)
	values := make([]table.Value, s.width)
	copy(values, s.first)
	for _, block := range blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, span := range block.Rows {
			parser.Reset()
			cells := splitter.Split(projection, block.Row(span))
			for i, c := range s.wanted {
				values[s.places[c]] = parser.Value(&s.readings[c], cells[i])
			}
			if err := r.addValues(values); err != nil {
				return err
			}
		}
	}
	return nil
}
