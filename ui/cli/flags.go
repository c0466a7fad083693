package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// comparisonFlags say how to read sources and compare them. They add to a job's
// settings, or take their place.
type comparisonFlags struct {
	readingFlags
	key, ignore, text, ignoreCase, tolerances []string
	strict, valuesOnly, noJob, noPushdown     bool
}

func (f *comparisonFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&f.key, "key", "k", nil, "the `COLUMNS` that identify a row (default: found)")
	flags.StringSliceVar(&f.ignore, "ignore", nil, "leave out these `COLUMNS`")
	flags.StringArrayVar(&f.tolerances, "tolerance", nil, "let numbers differ by this `AMOUNT`: 0.01, 0.5% or COLUMN=0.01")
	flags.StringSliceVar(&f.text, "text", nil, "compare these `COLUMNS` as text, so that 1.10 is not 1.1")
	flags.StringSliceVar(&f.ignoreCase, "ignore-case", nil, "let letter case differ in these `COLUMNS`")
	flags.BoolVar(&f.strict, "strict", false, "report equal values that are written differently")
	flags.BoolVar(&f.valuesOnly, "values-only", false, "leave out the types and number formats of workbook cells")
	flags.BoolVar(&f.noPushdown, "no-pushdown", false, "read every row, even if all sources are on one PostgreSQL or Trino")
	flags.BoolVar(&f.noJob, "no-job", false, "do not use a job in this folder that matches the files")
	f.readingFlags.register(command)
	for _, name := range []string{"key", "ignore", "text", "ignore-case"} {
		_ = command.RegisterFlagCompletionFunc(name, f.completeColumns) // each was just defined
	}
}

// registerQuietly is for commands that compare only on the way to something
// else. Their help leaves out the flags that compare's explains.
func (f *comparisonFlags) registerQuietly(command *cobra.Command) {
	var all cobra.Command
	f.register(&all)
	all.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "as-of" })
	command.Flags().SortFlags = false
	command.Flags().AddFlagSet(all.Flags())
}

func (f *comparisonFlags) apply(j *job.Job) error {
	options := &j.Compare
	if len(f.key) > 0 {
		options.Key = f.key
	}
	options.Ignore = append(options.Ignore, f.ignore...)
	options.Strict = options.Strict || f.strict
	options.ValuesOnly = options.ValuesOnly || f.valuesOnly
	if f.noPushdown {
		j.Pushdown = job.PushNever
	}
	for _, name := range f.text {
		options.Columns = append(options.Columns, compare.ColumnOptions{Name: name, Text: true})
	}
	for _, name := range f.ignoreCase {
		options.Columns = append(options.Columns, compare.ColumnOptions{Name: name, FoldCase: true})
	}
	for _, text := range f.tolerances {
		at := strings.LastIndexByte(text, '=')
		tolerance, err := table.ParseTolerance(text[at+1:])
		switch {
		case err != nil:
			return err
		case at < 0:
			options.Tolerance = tolerance
		default:
			options.Columns = append(options.Columns, compare.ColumnOptions{Name: text[:at], Tolerance: tolerance})
		}
	}
	return f.readingFlags.apply(j)
}

// readingFlags say how to read sources. Each takes VALUE for all sources, or
// SOURCE=VALUE for one.
type readingFlags struct {
	asOf, memory string
	// values go with sources.Settings.
	values [][]string
}

func (f *readingFlags) register(command *cobra.Command) {
	flags := command.Flags()
	f.values = make([][]string, len(sources.Settings))
	for i, setting := range sources.Settings {
		flag := flags.VarPF(settingValue{&f.values[i], setting.Switch}, setting.Name, "", setting.Help)
		if setting.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	f.registerAsOf(command)
	flags.StringVar(&f.memory, "memory", "", "use temporary files past this `SIZE`, such as 2GiB (default: half of the machine's)")
}

func (f *readingFlags) registerAsOf(command *cobra.Command) {
	command.Flags().StringVar(&f.asOf, "as-of", "", "the `DATE` for {date} in paths, and for expiry (default: today)")
}

// apply sets the values for all sources first, so that one for a single source wins.
func (f *readingFlags) apply(j *job.Job) error {
	if f.memory != "" {
		size, err := humanize.ParseBytes(f.memory)
		if err != nil || size > math.MaxInt64/4 || size < 1<<20 {
			return fmt.Errorf("--memory: %s is not a size of at least 1MiB; give one such as 512MiB or 2GiB", words.Quote(f.memory))
		}
		scratch.SetBudget(int64(size))
	}
	for i, setting := range sources.Settings[:len(f.values)] {
		for _, forOne := range []bool{false, true} {
			for _, text := range f.values[i] {
				if err := applySetting(j, setting, text, forOne); err != nil {
					return fmt.Errorf("--%s: %w", setting.Name, err)
				}
			}
		}
	}
	return nil
}

func applySetting(j *job.Job, setting sources.Setting, text string, forOne bool) error {
	name, value, cut := strings.Cut(text, "=")
	if !cut && setting.Switch {
		value = "true" // --no-header=left
	}
	names := j.SourceNames()
	if named := (cut || setting.Switch) && slices.Contains(names, name); named != forOne {
		return nil
	}
	if forOne {
		return setting.Set(&j.Sources[slices.Index(names, name)].Options, value)
	}
	for s := range j.Sources {
		err := setting.Set(&j.Sources[s].Options, text)
		if err != nil && cut && job.IsSourceName(name) {
			return fmt.Errorf("there is no source %s; %s", words.Quote(name), words.Suggest(name, names))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settingValue collects the values of a reading flag.
type settingValue struct {
	values   *[]string
	isSwitch bool
}

func (v settingValue) String() string { return "" }

func (v settingValue) Set(text string) error {
	*v.values = append(*v.values, text)
	return nil
}

func (v settingValue) Type() string {
	if v.isSwitch {
		return "bool"
	}
	return "string"
}

// joinSwitches makes one argument of "--no-header left=true". A switch takes no
// separate value, so the second would be read as a source.
func joinSwitches(args []string) []string {
	joined := []string{}
	for i, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		if (value == "true" || value == "false") && i > 0 && !strings.HasPrefix(arg, "-") &&
			slices.ContainsFunc(sources.Settings, func(s sources.Setting) bool { return s.Switch && args[i-1] == "--"+s.Name }) {
			joined[len(joined)-1] += "=" + arg
			continue
		}
		joined = append(joined, arg)
	}
	return joined
}
