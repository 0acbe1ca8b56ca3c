id: travel
name: Business trip
description: The manager approves. A dear trip also goes to the directors, and HR gets a copy.
title: destination
inputs:
  - {name: destination, label: Destination, type: string, required: true, max: 100}
  - {name: purpose, label: Purpose, type: text, required: true}
  - {name: from, label: First day, type: date, required: true, summary: true}
  - {name: to, label: Last day, type: date, required: true}
  - name: transport
    label: Transport
    type: choice
    required: true
    options:
      - {value: train, label: Train}
      - {value: plane, label: Plane}
      - {value: car, label: Car}
  - {name: cost, label: Expected cost, type: decimal, unit: EUR, min: 0, required: true, summary: true}
checks:
  - {rule: to >= from, message: The last day cannot be before the first., field: to}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: admins
    excludeStarter: true
    remind: {every: 24h, times: 3}
  - {id: size, type: gateway}
  - {id: director, type: task, name: Director's approval, candidate: {groupIds: [directors]}, excludeStarter: true, ifRepeated: skip}
  - {id: join, type: gateway}
  - {id: tell, type: copy, name: Tell HR, cc: {groupIds: [hr]}}
  - {id: end, type: end, name: Approved}
lines:
  - {from: start, to: manager}
  - {from: manager, to: size}
  - {from: size, to: director, condition: cost > 2000}
  - {from: size, to: join, default: true}
  - {from: director, to: join}
  - {from: join, to: tell}
  - {from: tell, to: end}
