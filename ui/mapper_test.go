package ui

import (
	"strings"
	"testing"
)

const (
	ourBonds   = "isin,coupon,owner,desk\nXS01,4.25,Acme,1\nXS02,3.5,Bolt,2\nXS03,1.75,Core,3\n"
	theirBonds = "ID,CPN,HOLDER,UNIT\nXS03,1.75,CORE,c\nXS01,4.25,ACME,a\nXS02,3.5,BOLT,b\n"
)

func TestSourcesThatShareNoNameOpenOnTheMapping(t *testing.T) {
	d := open(t, "", ourBonds, theirBonds).shows("share no column name", "✓ ID XS0", "→ isin XS0", "→ coupon", "· HOLDER")
	d.shows("Suggested: the same values", "Left over in left: owner and desk")
	d.press("jj", "m").shows(`Which column of left is "HOLDER"?`, "Acme", "BOLT")
	d.press("own", "enter").shows("→ owner", "Left over in left: desk")
	if file("a-vs-b.tieout.yaml") != "" {
		t.Error("the job was saved before enter")
	}
	d.press("enter").shows("The key is isin", "5 open").hides("share no column name")
	d.wrote("a-vs-b.tieout.yaml", "key: [isin]", "ID: isin", "CPN: coupon", "HOLDER: owner")
	if d.fatal != nil {
		t.Errorf("the mapped sources are still an error: %v", d.fatal)
	}
}

func TestAMappingNeedsOneColumn(t *testing.T) {
	d := open(t, "", ourBonds, theirBonds).press("xjx", "enter").shows("until all the sources share a column")
	if d.press("esc"); !d.exited || d.fatal == nil || file("a-vs-b.tieout.yaml") != "" {
		t.Errorf("leaving must save nothing, and end with the error: exited %v, %v", d.exited, d.fatal)
	}
}

func TestAColumnIsMappedOnce(t *testing.T) {
	open(t, "", ourBonds, theirBonds).press("G", "m", "coupon", "enter").shows("· CPN", "✓ UNIT", "Your choice")
}

func TestMappingAJobKeepsItsKey(t *testing.T) {
	const text = "key: [coupon] # as agreed\nsources:\n  ours: a.csv\n  theirs: b.csv\n"
	d := openJob(t, text, "a.csv", ourBonds, "b.csv", theirBonds)
	d.press("jx", "enter").shows(`there is no key column "coupon"`, "share no column name")
	d.press("m", "enter", "enter").shows("The key is coupon").wrote("j.tieout.yaml", "# as agreed", "CPN: coupon")
}

const (
	ourDays   = "id,booked\n1,03/04/2026\n2,05/06/2026\n3,07/08/2026\n"
	theirDays = "ref,day\n1,2026-04-03\n2,2026-06-05\n3,2026-08-07\n"
)

func TestAMappedDateColumnIsAskedAbout(t *testing.T) {
	t.Run("at the start", func(t *testing.T) {
		d := open(t, "", ourDays, theirDays).press("G", "m", "booked", "enter", "enter")
		d.shows("Day or month first in", "Month first: 2026-03-04").press("esc").shows("share no column name")
		d.press("enter", "enter").shows("0 open").wrote("a-vs-b.tieout.yaml", "day: booked", "date_order: dmy")
	})
	t.Run("on Columns", func(t *testing.T) {
		d := open(t, "id", ourDays, strings.Replace(theirDays, "ref", "id", 1)).press("Columns", "j", "m", "enter")
		d.shows("Day or month first in", "Day first: 2026-04-03").press("enter").shows("Day or month first in", "2 open")
		d.press("month").shows("after 3").press("left").shows("after 0").press("enter").shows("0 open")
		d.wrote("a-vs-b.tieout.yaml", "day: booked", "date_order: dmy").press("u").shows("2 open")
	})
	t.Run("in one of many tables", func(t *testing.T) {
		d := openJob(t, "sources: {a: a, b: b}\n",
			"a/x.csv", ourDays, "b/x.csv", theirDays, "a/y.csv", legacy, "b/y.csv", legacy)
		d.press("enter", "G", "m", "booked", "enter", "enter").shows("Day or month first in a?")
		d.press("enter").shows("0 open").wrote("j.tieout.yaml", "date_order: dmy")
	})
}
