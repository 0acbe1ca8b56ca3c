package demo

import (
	"fmt"
	"strings"

	"github.com/flowledger/flowledger/api"
)

// stuck shows what validation finds: one of two lines is taken, and then both are awaited.
const stuck = `# "kind" takes one of its lines, and "sign" waits for both. Give "kind" a
# "split: and", or take the "join: and" from "sign".
id: sponsorship
name: Sponsorship
inputs:
  - {name: partner, label: Partner, type: string, required: true}
  - {name: paid, label: Do we pay?, type: boolean, required: true}
nodes:
  - {id: start, type: start, name: Drafted}
  - {id: kind, type: gateway, name: "Do we pay?"}
  - {id: finance, type: task, name: Check the price, candidate: {groupIds: [finance]}}
  - {id: manager, type: task, name: Check the terms, candidate: {groupIds: [managers]}}
  - {id: sign, type: task, name: Sign, join: and, candidate: {groupIds: [directors]}}
  - {id: end, type: end, name: Signed}
lines:
  - {from: start, to: kind}
  - {from: kind, to: finance, name: "yes", condition: paid}
  - {from: kind, to: manager, name: "no", default: true}
  - {from: finance, to: sign}
  - {from: manager, to: sign}
  - {from: sign, to: end}
`

// revisions leaves a second version to migrate to, a draft for a what-if, and one to mend.
func (s *stage) revisions() {
	s.revise("purchase", true, "after: 72h", "after: 96h")
	s.revise("expense", false, "amount > 1000", "amount > 100")
	s.play(func() error {
		_, err := s.admin.SaveDraft(s.ctx, api.SaveDraft{File: api.File{Source: []byte(stuck)}})
		return err
	})
}

// revise saves a definition with pairs of old and new text replaced.
func (s *stage) revise(id string, publish bool, replacements ...string) {
	s.play(func() error {
		file, err := s.admin.Source(s.ctx, id, api.Latest)
		if err != nil {
			return err
		}
		revised := strings.NewReplacer(replacements...).Replace(string(file.Source))
		if revised == string(file.Source) {
			return fmt.Errorf("%s holds none of %q", id, replacements)
		}
		_, err = s.admin.SaveDraft(s.ctx, api.SaveDraft{File: api.File{Source: []byte(revised)}, Publish: publish})
		return err
	})
}
