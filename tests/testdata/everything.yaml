# With the commands in format_record_test.go, this model records every type of event that an instance has.
id: everything
package: kit
nodes:
  - {id: start, type: start, split: and}
  - {id: label, type: set, instanceName: '"relabelled"', values: {big: big - 1}}
  - {id: note, type: log, text: '"审批"'}
  - {id: sign, type: task, mode: all, candidate: [{groupIds: [hr]}, {chosenAt: start}], cc: {userIds: [cy]}, deadline: {after: 1s}}
  - id: box
    type: scope
    nodes: [{id: in, type: start}, {id: pick, type: task, candidate: {participant: clerk}}, {id: out, type: end}]
    lines: [{from: in, to: pick}, {from: pick, to: out}]
  - {id: check, type: task, each: {over: "[1, 2]", as: round}, candidate: {userIds: [ana]}}
  - {id: wait, type: timer, after: 1s}
  - {id: pay, type: service, job: pay}
  - {id: early, type: message, message: early}
  - {id: tell, type: send, message: told}
  - {id: ask, type: call, definitionId: child}
  - {id: heard, type: escalation, attachedTo: ask, interrupting: false}
  - {id: later, type: message, message: later}
  - {id: sleep, type: timer, after: 24h}
  - {id: all, type: gateway, join: and}
  - {id: end, type: end, outcome: done}
  - {id: noted, type: end}
lines:
  - {from: start, to: label}
  - {from: label, to: note}
  - {from: note, to: sign}
  - {from: sign, to: all}
  - {from: start, to: box}
  - {from: box, to: check}
  - {from: check, to: all}
  - {from: start, to: wait}
  - {from: wait, to: pay}
  - {from: pay, to: early}
  - {from: early, to: tell}
  - {from: tell, to: ask}
  - {from: ask, to: all}
  - {from: heard, to: noted}
  - {from: start, to: later}
  - {from: later, to: all}
  - {from: start, to: sleep}
  - {from: sleep, to: all}
  - {from: all, to: end}
