package job

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// An earlier version of a job is kept without its secrets. To run it, they are taken from the file as it is now.

var errSecretGone = errors.New("it has a password that is no longer in the job's file")

// restored returns an earlier version of the job, and why if it cannot be run. One that lacks
// a secret can still be set against another. One that cannot be read says only who approves.
func (j *Job) restored(texts []string) (*Job, error) {
	earlier, err := j.parseRestored(texts)
	if err != nil && !errors.Is(err, errSecretGone) {
		earlier = &Job{Path: j.Path, Approval: approvalIn(texts)}
	}
	return earlier, err
}

func (j *Job) parseRestored(texts []string) (*Job, error) {
	secrets := map[secretPlace]string{}
	for i, text := range j.texts {
		if document, err := yamlfile.Parse(text); err == nil {
			safe := yamlfile.Clone(document)
			redact(safe, "")
			eachText(safe, yamlfile.Clone(document), strconv.Itoa(i), func(path string, safe, whole *yamlfile.Node) {
				secrets[secretPlace{path, safe.Value}] = whole.Value
			})
		}
	}
	earlier := &Job{Path: j.Path}
	var lack error
	for i, text := range texts {
		whole, complete, err := withSecrets([]byte(text), strconv.Itoa(i), secrets)
		if err != nil {
			return nil, err
		}
		earlier.kept = append(earlier.kept, whole)
		if !complete {
			lack = errSecretGone
		}
	}
	earlier.texts = earlier.kept[:1:1]
	document, err := yamlfile.Parse(earlier.texts[0])
	if err == nil {
		err = earlier.readWhole(document.Content[0])
	}
	return earlier, cmp.Or(err, lack)
}

// secretPlace is a field of a job, and its value as that is kept.
type secretPlace struct {
	path, safe string
}

func withSecrets(text []byte, root string, secrets map[secretPlace]string) (whole []byte, complete bool, err error) {
	if !strings.Contains(string(text), hidden) {
		return text, true, nil
	}
	document, err := yamlfile.Parse(text)
	if err != nil {
		return nil, false, err
	}
	complete = true
	document = yamlfile.Clone(document)
	eachText(document, document, root, func(path string, node, _ *yamlfile.Node) {
		secret, known := secrets[secretPlace{path, node.Value}]
		complete = complete && (known || !strings.Contains(node.Value, hidden))
		node.Value = cmp.Or(secret, node.Value)
	})
	whole, err = yamlfile.Format(document)
	return whole, complete, err
}

// eachText visits the single values of two nodes of the same shape.
func eachText(node, twin *yamlfile.Node, path string, visit func(path string, node, twin *yamlfile.Node)) {
	if yamlfile.IsText(node) {
		visit(path, node, twin)
	}
	for i, child := range node.Content {
		step := strconv.Itoa(i)
		if !yamlfile.IsList(node) {
			step = node.Content[i-i%2].Value + strconv.Itoa(i%2)
		}
		eachText(child, twin.Content[i], path+"/"+step, visit)
	}
}

// approvalIn reads no more of a version than who approves. One that does not tell requires approval.
func approvalIn(texts []string) (a Approval) {
	document, err := yamlfile.Parse([]byte(texts[0]))
	if err != nil {
		return Approval{said: approvalRequired}
	}
	for name, read := range a.fields() {
		if node := yamlfile.Get(document.Content[0], name); node != nil && read(node) != nil {
			a.said = approvalRequired
		}
	}
	return a
}
