package main

import (
	"os"
	"runtime"
	"testing"
	"time"
)

func TestAnInterruptEndsACommandThatCannotGoOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no such signal")
	}
	b := newBook(t, "")
	b.write("a.csv", feed(1, 20_000))
	b.write("b.csv", feed(2, 20_000))
	unread, output, err := os.Pipe()
	b.must(err)
	defer unread.Close() //nolint:errcheck // it was only read
	command, said := b.command("compare", "book", "--format", "json")
	command.Stdout = output
	b.must(command.Start())
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	b.must(output.Close())
	// The rest of the result is more than the pipe holds.
	_, err = unread.Read(make([]byte, 1))
	b.must(err)
	b.must(command.Process.Signal(os.Interrupt))
	if status := exitStatus(command.Wait()); status != 2 {
		t.Errorf("exit status %d, want 2\n%s", status, said)
	}
}
