package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// completionWait is how long a press of tab may spend reading sources.
const completionWait = 2 * time.Second

// completeJobs has every command that takes a job offer those of the folder, and otherwise files.
func completeJobs(command *cobra.Command) {
	for _, sub := range command.Commands() {
		completeJobs(sub)
	}
	if !strings.Contains(command.Use, "JOB") || command.ValidArgsFunction != nil {
		return
	}
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		if len(args) == 0 {
			for _, path := range job.In(".") {
				names = append(names, strings.TrimSuffix(filepath.Base(path), job.Suffix))
			}
		} else if j, err := job.Open(args[0]); err == nil && len(args) == 1 && strings.Contains(command.Use, "SOURCE") {
			names = j.SourceNames()
		}
		// Shells offer files only when nothing else fits what has been typed.
		if typed == "" && len(args) == 0 && strings.Contains(command.Use, "|") {
			files, _ := filepath.Glob("*")
			names = append(names, slices.DeleteFunc(files, job.IsFileName)...)
		}
		return startingWith(typed, "", names), cobra.ShellCompDirectiveDefault
	}
}

// completeColumns offers the columns of the sources named so far, after any that are already typed.
func (f *comparisonFlags) completeColumns(
	command *cobra.Command,
	args []string,
	typed string,
) ([]string, cobra.ShellCompDirective) {
	if len(args) == 1 && isFile(args[0]) && !job.IsFileName(args[0]) {
		args = []string{args[0], args[0]}
	}
	request, err := f.request(args)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(command.Context(), completionWait)
	defer cancel()
	opened, err := request.Feeds(nil)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer opened.Close()
	isURLOrPipe := func(path string) bool { return sources.IsURL(path) || !isRegular(path) }
	var names []string
	for _, definition := range opened.Job().Sources {
		// A press of tab must not run a query, or use up a pipe.
		if definition.URL != "" || slices.ContainsFunc(definition.Given, isURLOrPipe) {
			continue
		}
		if source, err := opened.Source(ctx, definition.Name); err == nil {
			names = source.Table.Names()
			break
		}
	}
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	return startingWith(typed, earlier, names), cobra.ShellCompDirectiveNoFileComp
}

// startingWith returns those of the names that, after prefix, continue what was typed.
func startingWith(typed, prefix string, names []string) []string {
	var offered []string
	for _, name := range names {
		if strings.HasPrefix(prefix+name, typed) && name == words.Printable(name) {
			offered = append(offered, prefix+name)
		}
	}
	return offered
}
