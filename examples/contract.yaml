id: contract
name: Contract review
description: After the manager, legal and finance review side by side. A large contract also goes to the directors.
title: partner
inputs:
  - {name: partner, label: Other party, type: string, required: true, max: 100}
  - {name: subject, label: What it is about, type: text, required: true}
  - {name: value, label: Value, type: decimal, unit: EUR, min: 0, required: true, summary: true}
  - {name: until, label: Runs until, type: date}
  - {name: draft, label: The draft, type: file, multiple: true, accept: [.pdf, .docx, .doc]}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: skip
    excludeStarter: true
  - {id: reviews, type: gateway, split: and}
  - id: legal
    type: task
    name: Legal review
    candidate: {groupIds: [legal]}
    excludeStarter: true
    deadline: {after: 120h}
    form: {edit: [draft]}
  - {id: finance, type: task, name: Financial review, candidate: {groupIds: [finance]}, excludeStarter: true, deadline: {after: 120h}}
  - {id: reviewed, type: gateway, join: and}
  - {id: size, type: gateway}
  - {id: director, type: task, name: Director's approval, candidate: {groupIds: [directors]}, excludeStarter: true}
  - {id: join, type: gateway}
  - {id: end, type: end, name: Approved}
lines:
  - {from: start, to: manager}
  - {from: manager, to: reviews}
  - {from: reviews, to: legal}
  - {from: reviews, to: finance}
  - {from: legal, to: reviewed}
  - {from: finance, to: reviewed}
  - {from: reviewed, to: size}
  - {from: size, to: director, condition: value > 50000}
  - {from: size, to: join, default: true}
  - {from: director, to: join}
  - {from: join, to: end}
