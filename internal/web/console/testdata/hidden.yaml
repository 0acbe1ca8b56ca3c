# Restricted values in every place that a model can put one. Mia may see none of them.
id: hidden
inputs:
  - {name: reason, type: text, visibleTo: [hr], summary: true}
  - {name: shouted, type: text, value: upper(reason), visibleTo: [hr]}
  - {name: proof, type: file, visibleTo: [hr]}
  - {name: pay, type: decimal, scale: 3, visibleTo: [hr], summary: true}
  - {name: days, type: integer, summary: true}
  - name: lines
    type: table
    summary: true
    fields: [{name: what, type: string}, {name: diagnosis, type: string, visibleTo: [hr]}]
outputs: [{name: reason}, {name: finding}, {name: lines}]
nodes:
  - {id: start, type: start}
  - id: hr
    type: task
    candidate: {userIds: [rosa]}
    cc: {userIds: [mia, omar]}
    form:
      edit: [reason, lines]
      fields: [{name: finding, type: text, visibleTo: []}]
  - {id: note, type: log, text: reason + text(manager(reason))}
  - id: rows
    type: scope
    each: {over: lines, as: row}
    locals: {copy: row.diagnosis}
    nodes: [{id: in, type: start}, {id: out, type: end}]
    lines: [{from: in, to: out}]
  - {id: fork, type: gateway, split: and}
  - id: boss
    type: task
    candidate: {userIds: [mia, omar]}
    form: {edit: [days]}
  - {id: book, type: service, job: book, inputs: {text: reason}}
  - {id: tell, type: send, message: booked, inputs: {text: reason}}
  - {id: ask, type: call, definitionId: hidden-child, inheritVariables: true, inputs: {text: finding}}
  - {id: fault, type: timer, at: reason}
  - {id: end, type: end}
lines:
  - {from: start, to: hr}
  - {from: hr, to: note}
  - {from: note, to: rows}
  - {from: rows, to: fork}
  - {from: fork, to: boss}
  - {from: fork, to: book}
  - {from: fork, to: tell}
  - {from: fork, to: ask}
  - {from: fork, to: fault}
  - {from: boss, to: end}
  - {from: book, to: end}
  - {from: tell, to: end}
  - {from: ask, to: end}
  - {from: fault, to: end}
