package sqldb

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/words"
)

const (
	hidden       = "***"
	sqlitePrefix = "sqlite:"
)

// IsURL reports whether text names a database, and not a file.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return isSQLite(text) || found && dialectOf(scheme) != nil
}

func isSQLite(text string) bool {
	return len(text) >= len(sqlitePrefix) && strings.EqualFold(text[:len(sqlitePrefix)], sqlitePrefix)
}

// Redact returns a URL without its passwords and tokens. Of a URL whose parts
// cannot be told apart, only the scheme is left.
func Redact(text string) string {
	if isSQLite(text) {
		// A path has no parameters, but someone may have typed them.
		path, parameters, typed := strings.Cut(text, "?")
		if typed && secretName().MatchString(parameters) && strings.Contains(parameters, "=") {
			return path + "?" + hidden
		}
		return text
	}
	a, err := parse(text)
	switch {
	case err == nil:
		return a.redacted()
	case a.scheme != "":
		return a.scheme + "://" + hidden
	}
	return hidden
}

// address is a URL taken apart, with every part as it was typed. It does not
// come from url.Parse, which misreads a raw password and quotes it in errors.
type address struct {
	scheme, user, password, host, path string
	parameters                         []parameter
}

type parameter struct{ name, value string }

var errMalformed = errors.New("the URL cannot be read; " +
	"write it as scheme://user:password@host:port/database?name=value, with %40 for any @ in a password or value")

const (
	hostPattern = `(?:\[[\w:.%]+\]|[\pL\w.%-]*)(?::\d+)?`
	namePattern = `[\w.%+ -]+=`
)

var (
	schemePrefix = words.Pattern(`^([A-Za-z][\w+.:-]*)://`)
	afterLogin   = words.Pattern(
		`(?s)^(` + hostPattern + `(?:,` + hostPattern + `)*)(/[^?@=;]*)?(?:\?(` + namePattern + `.*)?)?$`,
	)
	namedValue   = words.Pattern(`^` + namePattern)
	secretName   = words.Pattern(`(?i)pass|pwd|secret|token|credential|hash|key|jwt`)
	personalName = words.Pattern(`(?i)user|name|principal`)
	placeName    = words.Pattern(`(?i)^(database|dbname|catalog|schema|search_path|host|port|sid|user|sslmode)$`)
)

// parse ends the login at the first @ that is followed by a well-formed rest,
// so a password may hold any character.
func parse(text string) (address, error) {
	text = strings.TrimSpace(text)
	prefix := schemePrefix().FindStringSubmatch(text)
	if prefix == nil {
		return address{}, errMalformed
	}
	a := address{scheme: strings.ToLower(prefix[1])}
	text = text[len(prefix[0]):]
	for start := 0; ; {
		if parts := afterLogin().FindStringSubmatch(text[start:]); parts != nil {
			a.user, a.password, _ = strings.Cut(text[:max(0, start-1)], ":")
			a.host, a.path = parts[1], parts[2]
			a.parameters = splitParameters(parts[3])
			if strings.ContainsAny(a.user, "/;=?") || slices.ContainsFunc(a.parameters, parameter.mayEndLogin) {
				return a, errMalformed
			}
			return a, nil
		}
		at := strings.IndexByte(text[start:], '@')
		if at < 0 {
			return a, errMalformed
		}
		start += at + 1
	}
}

// splitParameters keeps in a value any & that does not start another parameter.
func splitParameters(query string) (parameters []parameter) {
	if query == "" {
		return nil
	}
	for piece := range strings.SplitSeq(strings.TrimSuffix(query, "&"), "&") {
		name, value, _ := strings.Cut(piece, "=")
		if namedValue().MatchString(piece) {
			parameters = append(parameters, parameter{name, value})
		} else {
			parameters[len(parameters)-1].value += "&" + piece
		}
	}
	return parameters
}

// mayEndLogin reports whether the parameter could as well be the end of a raw password.
func (p parameter) mayEndLogin() bool {
	return strings.Contains(p.value, "@") && !p.secret() && !personalName().MatchString(p.name)
}

func (p parameter) secret() bool {
	return secretName().MatchString(decode(p.name)) ||
		strings.ContainsAny(decode(p.value), "=:") && secretName().MatchString(p.value)
}

// decode undoes percent-encoding, unless the text shows that it was typed raw.
func decode(text string) string {
	decoded, err := url.PathUnescape(text)
	if err != nil || !utf8.ValidString(decoded) {
		return text
	}
	return decoded
}

func (a address) plainPassword() string {
	if strings.ContainsAny(a.password, "@/?# ") {
		return a.password
	}
	return decode(a.password)
}

func (a address) redacted() string {
	login := a.user
	if a.password != "" {
		login += ":" + hidden
	}
	if login != "" {
		login += "@"
	}
	text := a.scheme + "://" + login + a.host + a.path
	separator := "?"
	afterSecret := false
	for _, p := range a.parameters {
		// What follows a secret may be the rest of it, typed with a raw &.
		if afterSecret && !placeName().MatchString(p.name) {
			continue
		}
		if p.secret() {
			p.value = hidden
			afterSecret = true
		}
		text += separator + p.name + "=" + p.value
		separator = "&"
	}
	return text
}

// scrubber hides the secrets in every spelling that a driver might echo.
func (a address) scrubber() *strings.Replacer {
	secrets := []string{a.password}
	afterSecret := false
	for _, p := range a.parameters {
		if afterSecret && !p.secret() && !placeName().MatchString(p.name) {
			secrets = append(secrets, p.name, p.name+"="+p.value)
		}
		if p.secret() {
			secrets = append(secrets, p.value)
			afterSecret = true
		}
	}
	var spellings, pairs []string
	for _, typed := range secrets {
		for _, secret := range []string{typed, decode(typed)} {
			inLogin := url.UserPassword("", secret).String()[1:]
			spellings = append(spellings, secret, url.QueryEscape(secret), escape(secret), inLogin)
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, spelling := range spellings {
		if spelling != "" {
			pairs = append(pairs, spelling, hidden)
		}
	}
	return strings.NewReplacer(pairs...)
}

// settings are the decoded parts of a URL, for a dialect to adjust and hand to its driver.
type settings struct {
	user, password, host, path string
	parameters                 map[string]string
	// writable is set only by Write.
	writable bool
	// pooled is set only by a Pool, and snapshot is then one that another of its sessions has exported.
	pooled   bool
	snapshot string
}

func (a address) settings() settings {
	s := settings{
		user:       decode(a.user),
		password:   a.plainPassword(),
		host:       a.host,
		path:       decode(strings.TrimPrefix(a.path, "/")),
		parameters: map[string]string{},
	}
	for _, p := range a.parameters {
		s.parameters[decode(strings.ReplaceAll(p.name, "+", " "))] = decode(p.value)
	}
	s.user = cmp.Or(s.take("user"), s.user)
	s.password = cmp.Or(s.take("password"), s.password)
	return s
}

// get returns the value of a parameter, whatever its case.
func (s settings) get(name string) string { return s.clone().take(name) }

// take removes a parameter, whatever its case, and returns its value.
func (s settings) take(name string) (value string) {
	for key := range s.parameters {
		if strings.EqualFold(key, name) {
			value = s.parameters[key]
			delete(s.parameters, key)
		}
	}
	return value
}

// url writes the settings with everything escaped.
func (s settings) url(scheme string) string {
	login := escape(s.user)
	if s.password != "" {
		login += ":" + escape(s.password)
	}
	if login != "" {
		login += "@"
	}
	path := ""
	if s.path != "" {
		path = (&url.URL{Path: "/" + s.path}).EscapedPath()
	}
	return scheme + "://" + login + s.host + path + s.query()
}

func (s settings) query() string {
	var pairs []string
	for name, value := range s.parameters {
		pairs = append(pairs, escape(name)+"="+escape(value))
	}
	if pairs == nil {
		return ""
	}
	slices.Sort(pairs)
	return "?" + strings.Join(pairs, "&")
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func (s settings) clone() settings {
	s.parameters = maps.Clone(s.parameters)
	return s
}
