package job

import (
	"errors"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/sources"
)

// resolveURL expands a source's URL. Its errors never quote it, as it may hold a password.
func (j *Job) resolveURL(pattern string, asOf time.Time) (string, error) {
	url, err := j.Expand(pattern, asOf)
	if err != nil {
		return "", err
	}
	if !sources.IsURL(url) {
		return "", errors.New("its url does not start with a scheme such as postgres://, mysql:// or sqlite:; " +
			"for a file, use path")
	}
	if path, ok := sqldb.SQLitePath(url); ok {
		return "sqlite:" + j.Beside(path), nil
	}
	return url, nil
}

// sameDatabase reports whether a source's URL and a given one differ at most in their passwords.
func (j *Job) sameDatabase(source *Source, given string) bool {
	url, err := j.resolveURL(source.URL, time.Time{})
	if err != nil {
		url = source.URL // its password may be a variable that is not set
	}
	return source.URL != "" && sqldb.Redact(url) == sqldb.Redact(given)
}

// withoutSecrets returns a URL with a variable of the environment in the place of its password.
func withoutSecrets(url, source string) string {
	name := strings.Map(func(r rune) rune {
		if r < 'A' && (r < '0' || r > '9') || r > 'Z' {
			return '_'
		}
		return r
	}, strings.ToUpper(source))
	switch redacted := sqldb.Redact(url); {
	case redacted == url:
		return url
	case strings.Count(redacted, "***") == 1 && !strings.HasSuffix(redacted, "//***"):
		return strings.Replace(redacted, "***", "${"+name+"_PASSWORD}", 1)
	}
	return "${" + name + "_URL}"
}

// Variables returns the variables of the environment that the sources' URLs read.
func (j *Job) Variables() []string {
	var names []string
	for _, source := range j.Sources {
		for _, match := range placeholder().FindAllStringSubmatch(source.URL, -1) {
			if match[2] != "" {
				names = append(names, match[2])
			}
		}
	}
	return names
}
