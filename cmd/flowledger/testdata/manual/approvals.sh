flowledger serve
cat >pick.yaml <<'YAML'
nodes:
  - {id: start, type: start}
  - {id: triage, type: task, candidate: {userIds: [mia]}}
  - id: review
    type: task
    candidate: {chosenAt: triage, from: {userIds: [finn, rosa]}}
    deadline: {chosenAt: triage}
    count: {chosenAt: triage}
  - {id: end, type: end}
lines: [{from: start, to: triage}, {from: triage, to: review}, {from: review, to: end}]
YAML
flowledger deploy pick.yaml
flowledger instances start pick --id P-1
## with ITEM => P-1.1 --user mia
