id: access
name: Access request
description: The manager approves, and the directors for an administrator's rights. Someone else in IT grants it.
title: system
withdrawUntil: grant
inputs:
  - {name: system, label: System, type: string, required: true, max: 100}
  - name: level
    label: Rights
    type: choice
    required: true
    summary: true
    options:
      - {value: read, label: Read}
      - {value: write, label: Read and write}
      - {value: admin, label: Administrator}
  - {name: reason, label: Reason, type: text, required: true}
  - {name: until, label: Needed until, type: date, help: Leave it empty if there is no end.}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: admins
    excludeStarter: true
    form: {edit: [until]}
  - {id: level, type: gateway}
  - {id: director, type: task, name: Director's approval, candidate: {groupIds: [directors]}, excludeStarter: true}
  - {id: join, type: gateway}
  - {id: grant, type: task, name: Grant it, candidate: {groupIds: [it]}, excludeStarter: true, distinctFrom: [manager], deadline: {after: 48h}}
  - {id: end, type: end, name: Access granted}
lines:
  - {from: start, to: manager}
  - {from: manager, to: level}
  - {from: level, to: director, condition: level == "admin"}
  - {from: level, to: join, default: true}
  - {from: director, to: join}
  - {from: join, to: grant}
  - {from: grant, to: end}
