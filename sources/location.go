package sources

// Location is where one of a source's many tables is.
type Location struct {
	// Paths are its files, or the URL of its database.
	Paths []string
	// Root is the folder that its files make up, if they do.
	Root string
	// Those of these that are set pick it out of a workbook, a zip or a database.
	Sheet, Member, Table string
	// Size is about how many bytes it has, or 0 if that is not known.
	Size int64
}

// At returns the options for reading the table at a location.
func (o Options) At(l *Location) Options {
	o.Sheet, o.Member, o.Table = l.Sheet, l.Member, l.Table
	return o
}

// Roots returns the folder below which name=value folders are columns, if there is one.
func (l *Location) Roots() []string {
	if l.Root == "" {
		return nil
	}
	return []string{l.Root}
}
