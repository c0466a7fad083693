package matches

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
)

// Role is the part that a column plays in matching.
type Role string

// The roles, as people read them.
const (
	noRole      Role = ""
	amountRole  Role = "amount"
	inRole      Role = "amount in"
	outRole     Role = "amount out"
	signRole    Role = "sign"
	dateRole    Role = "date"
	withinRole  Role = "account"
	balanceRole Role = "balance"
	ownRole     Role = "own id"
	textRole    Role = "text"
)

// RoleOf returns the part that a column plays in the first source that gives it one, if any does.
func RoleOf(r *compare.Result, column int) Role {
	if r.Matching == nil {
		return noRole
	}
	for source := range r.Columns[column].In.All() {
		if role := roleIn(r.Matching.Rules.Of(r.Sources[source].Name), r.Columns[column].Name); role != noRole {
			return role
		}
	}
	return noRole
}

// AmountColumns names those that the first source's amount is made of.
func AmountColumns(r *compare.Result) []string {
	roles := r.Matching.Rules.Of(r.Sources[0].Name)
	return slices.Concat(roles.In, roles.Out)
}

func roleIn(roles match.Roles, column string) Role {
	among := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return name != "" && table.SameName(name, column) })
	}
	switch {
	case among(roles.In...) && len(roles.Out) == 0:
		return amountRole
	case among(roles.In...):
		return inRole
	case among(roles.Out...):
		return outRole
	case among(roles.Sign):
		return signRole
	case among(roles.Date):
		return dateRole
	case among(roles.Within...):
		return withinRole
	case among(roles.Balance):
		return balanceRole
	case among(roles.Own...):
		return ownRole
	case among(roles.Text...):
		return textRole
	}
	return noRole
}
