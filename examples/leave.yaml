# A rejection at either approval ends the request.
id: leave
name: Leave request
description: The manager approves, then HR. Only HR sees why someone is ill.
title: 'text(days) + (days == 1 ? " day" : " days") + " of leave"'
inputs:
  - {name: days, label: Days, type: decimal, scale: 1, unit: days, min: 0.5, max: 60, required: true, summary: true}
  - {name: from, label: First day, type: date, summary: true}
  - name: kind
    label: Kind
    type: choice
    default: annual
    summary: true
    options:
      - {value: annual, label: Annual leave}
      - {value: sick, label: Sick leave}
      - {value: unpaid, label: Unpaid leave}
  - {name: reason, label: Reason, type: text, when: kind != "sick"}
  - {name: illness, label: Illness, type: text, when: kind == "sick", visibleTo: [hr], help: Only HR sees this.}
  - {name: note, label: Doctor's note, type: file, when: kind == "sick", visibleTo: [hr]}
checks:
  - {rule: days % 0.5 == 0, message: Leave is taken in whole or half days., field: days}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: skip
    excludeStarter: true
  - id: hr
    type: task
    name: HR's approval
    candidate: {groupIds: [hr]}
    excludeStarter: true
  - {id: end, type: end, name: Granted}
lines:
  - {from: start, to: manager}
  - {from: manager, to: hr}
  - {from: hr, to: end}
