package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
)

// comparisonFlags say how to read sources and compare them. They add to a job's
// settings, or take their place.
type comparisonFlags struct {
	readingFlags
	noJob bool
}

func (f *comparisonFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringSliceVarP(&f.overrides.Key, "key", "k", nil, "the `COLUMNS` that identify a row (default: found)")
	flags.BoolVar(&f.overrides.Match, "match", false,
		"match rows that share no key, by their amounts, dates and text, or by likeness")
	flags.StringArrayVar(&f.overrides.MatchAmounts, "match-amount", nil,
		"for --match, the `COLUMN` of the amount, or IN,OUT; also as SOURCE=COLUMN (default: found)")
	flags.StringSliceVar(&f.overrides.Ignore, "ignore", nil, "leave out these `COLUMNS`")
	flags.StringArrayVar(&f.overrides.Tolerances, "tolerance", nil,
		"let numbers or times differ by this `AMOUNT`: 0.01, 0.5%, COLUMN=0.01 or COLUMN=2d")
	flags.StringSliceVar(&f.overrides.Text, "text", nil, "compare these `COLUMNS` as text, so that 1.10 is not 1.1")
	flags.StringSliceVar(&f.overrides.Types, "type", nil,
		"say what a column holds, as `COLUMN=TYPE`: boolean, number, float32, json or list")
	flags.StringSliceVar(&f.overrides.IgnoreOrder, "ignore-order", nil, "let lists be in any order in these `COLUMNS`")
	flags.StringSliceVar(&f.overrides.IgnoreCase, "ignore-case", nil, "let letter case differ in these `COLUMNS`")
	flags.BoolVar(
		&f.overrides.Strict,
		"strict",
		false,
		"also compare how values and keys are written, headers, column types and formulas",
	)
	flags.BoolVar(&f.overrides.ValuesOnly, "values-only", false,
		"leave out the types and number formats of workbook cells")
	flags.BoolVar(&f.overrides.Pushdown, "pushdown", false,
		"have PostgreSQL discard identical rows, even if reading them all looks quicker")
	flags.BoolVar(&f.overrides.NoPushdown, "no-pushdown", false,
		"read every row, even if all sources are Parquet, or on one PostgreSQL or Trino")
	flags.BoolVar(&f.noJob, "no-job", false, "do not use a job in this folder that matches the files")
	f.readingFlags.register(command)
	for _, name := range []string{"key", "ignore", "text", "ignore-case", "ignore-order"} {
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

// readingFlags say how to read sources. Each takes VALUE for all sources, or
// SOURCE=VALUE for one.
type readingFlags struct {
	asOf, memory string
	// values go with sources.Settings.
	values [][]string
	// overrides has the flags of a comparison, if the command takes them.
	overrides job.Overrides
}

func (f *readingFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.overrides.Where, "where", nil,
		"keep only the rows that meet this `CONDITION`, such as 'amount > 0'")
	flags.StringArrayVar(&f.overrides.Columns, "columns", nil, "keep only these `COLUMNS`, and the key if it is given")
	f.values = make([][]string, len(sources.Settings))
	for i, setting := range sources.Settings {
		flag := flags.VarPF(settingValue{&f.values[i], setting.Switch}, setting.Name, "", setting.Help)
		if setting.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	f.registerAsOf(command)
	f.registerMemory(command)
}

func (f *readingFlags) registerMemory(command *cobra.Command) {
	command.Flags().StringVar(&f.memory, "memory", "",
		"use temporary files past this `SIZE`, such as 2GiB (default: half of the machine's)")
}

func (f *readingFlags) registerAsOf(command *cobra.Command) {
	command.Flags().StringVar(&f.asOf, "as-of", "", "the `DATE` for {date} in paths, and for expiry (default: today)")
}

// requestFor returns the request for a job and the files that it was given, under the flags.
func (f *readingFlags) requestFor(j *job.Job, files job.Overrides) (reconcile.Request, error) {
	j.Begin()
	request := reconcile.Request{Job: j, AsOf: words.Day(time.Now()), Overrides: f.overrides}
	request.Overrides.Files, request.Overrides.Order = files.Files, files.Order
	request.Overrides.Settings = f.settings(j)
	if err := request.Overrides.CheckRepeats(); err != nil {
		return request, err
	}
	var err error
	if f.asOf != "" {
		if request.AsOf, err = words.ParseDate(f.asOf); err != nil {
			return request, fmt.Errorf("--as-of: %w", err)
		}
	}
	if err := f.setBudget(); err != nil {
		return request, err
	}
	_, err = request.Effective()
	return request, err
}

// settings returns what the flags say about the sources of a job.
func (f *readingFlags) settings(j *job.Job) []job.Setting {
	var settings []job.Setting
	for i, texts := range f.values {
		for _, text := range texts {
			settings = append(settings, j.ParseSetting(sources.Settings[i], text))
		}
	}
	return settings
}

func (f *readingFlags) setBudget() error {
	if f.memory == "" {
		return nil
	}
	size, err := humanize.ParseBytes(f.memory)
	if err != nil || size > math.MaxInt64/4 || size < 1<<20 {
		return fmt.Errorf("--memory: %s is not a size of at least 1MiB; give one such as 512MiB or 2GiB",
			words.Quote(f.memory))
	}
	scratch.SetBudget(int64(size))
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
		isBoolean := value == "true" || value == "false"
		if isBoolean && i > 0 && !strings.HasPrefix(arg, "-") && isSwitchFlag(args[i-1]) {
			joined[len(joined)-1] += "=" + arg
			continue
		}
		joined = append(joined, arg)
	}
	return joined
}

func isSwitchFlag(arg string) bool {
	return slices.ContainsFunc(sources.Settings, func(s sources.Setting) bool { return s.Switch && arg == "--"+s.Name })
}
