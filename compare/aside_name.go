package compare

// LooksLikeAside reports whether a name has the form of an aside's, for use before there is a result.
func LooksLikeAside(name string) bool { return asideName().MatchString(name) }
