package ui

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/signature"
	"github.com/tieout-dev/tieout/internal/signature/signaturetest"
)

const controlled = "key: [id]\nsources: {a: a.csv, b: b.csv}\napproval: required\n"

// as starts the workbench on the job j again, for someone else.
func as(t *testing.T, name string) *driver {
	t.Helper()
	d := drive(t, jobRequest(t, today))
	d.session.Author = name
	return d.settle()
}

// queue goes to the last screen.
func (d *driver) queue() *driver { return d.press(string(rune('0' + len(d.tabs())))) }

func TestAQueueIsClearedInAFewKeys(t *testing.T) {
	d := openJob(t, controlled, "a.csv", legacy, "b.csv", replica)
	d.press("tcents", "enter").shows("Tagged 1 difference KNOWN; it waits for approval", "◔ 1 amount")
	d.press("tlate", "enter", "tshifted", "enter").shows("5 open", "◔ 3 waiting")
	d.queue().press("a", "o").shows(`You cannot approve this: "ana" prepared or edited it`)

	d = as(t, "checker").shows("3 suppressions wait for approval").queue()
	d.shows("› ◔ 1 amount KNOWN 1 ana cents", "covers 1 difference", `applies while a is "1250.00"`)
	d.press("enter").shows("under 1 amount", "KNOWN waits for approval: cents").queue()
	d.press("x", "enter").shows("give a reason").press("not cents", "enter").shows("› ✗ 1 amount", "not cents")
	d.press("a", "o").shows("Approve 2 suppressions as checker?", "Covers 2 differences")
	d.press("y").shows("Approved 2 suppressions: 3 open, 5 before", "1 of 1").hides("waiting")
	d.press("u").shows("There is nothing to undo").press("f").shows("✓ 1 status")

	d = as(t, "ana").press("Suppressions", "g").shows("✗ 1 amount KNOWN rejected")
	d.press("c", "rounding", "enter").shows("◔ 1 amount KNOWN waiting")
	d.press("down", "c", "later", "enter").shows("4 open").press("u").shows("3 open", "approved by checker")
}

func TestAnEditOfTheJobWaits(t *testing.T) {
	d := openJob(t, controlled, "a.csv", legacy, "b.csv", replica)
	d.press("Columns", "down", "down", "x", "enter").shows("waits for approval", "5 open", "◔ 1 waiting")
	d.wrote("j.tieout.yaml", "ignore").press("u").hides("waiting").press("x", "enter")

	d = as(t, "checker").queue().shows(`job: "amount" is ignored`, "by ana", "+ ignore: [amount]")
	d.press("o", "y").shows("Approved a change of the job: 3 open, 5 before", "Nothing waits")

	write(t, "j.tieout.yaml", strings.Replace(file("j.tieout.yaml"), "approval: required\n", "", 1))
	d.press("r").shows("approval is no longer required").press("o").shows("it was written by hand, and nobody")
	d.press("s", "enter").shows("by checker")
	as(t, "ana").queue().press("o", "y").shows("1 Differences").hides("Approvals")
}

func TestTheQueueOfManyTablesSigns(t *testing.T) {
	key, own := signaturetest.NewKey(t), signaturetest.NewKey(t)
	text := "key: [id]\nsources: {a: a, b: b}\napprovers: {checker: " + key.Public + ", ana: " + own.Public + "}\n"
	d := openJob(t, text, "a/x.csv", legacy, "b/x.csv", replica, "a/y.csv", legacy, "b/y.csv", replica)
	d.session.Keys = signature.Keyring{File: own.File}
	d.press("enter", "tcents", "enter", "esc").shows("◔ 1 waiting")

	d = as(t, "checker").queue().shows("x: 1 amount")
	d.press("enter").shows("under 1 amount").press("esc", "esc").queue()
	d.press("o", "y").shows("no ssh-agent is running", "10 open")
	d.session.Keys = signature.Keyring{Agent: signaturetest.Agent(t, key)}
	d.press("o", "y").shows("9 open, 10 before").wrote("j.suppressions.yaml", "signature: ")
}

func TestATagIsApprovedAsOne(t *testing.T) {
	openJob(t, controlled, "a.csv", legacy, "b.csv", replica).press(" j ", "tcents", "enter", "gj", "tlate", "enter")
	d := as(t, "checker").queue().shows("› ◔ ▸ 2 in", "KNOWN 2 ana cents", "1 of 2", `entry 1 amount, while a is`)
	d.press("enter").shows("under 2 in").queue()
	d.press("o").shows("Approve 2 suppressions").press("y").shows("◔ 1 waiting", "late")
}

func TestOneEntryOfATagIsRejected(t *testing.T) {
	openJob(t, controlled, "a.csv", legacy, "b.csv", replica).press("a", "tcents", "enter")
	d := as(t, "checker").queue().shows("▸ 5 in", "1 of 1")
	d.press("right").shows("the entries of one tag", "1 of 5").press("x", "not cents", "enter")
	d.press("left").shows("› ✗ 1 amount", "◔ ▸ 4 in")
	d.press("a", "o").shows("Approve 4 suppressions", "Leaves 1").press("y").shows("1 open")
}
