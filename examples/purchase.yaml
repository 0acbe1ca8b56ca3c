id: purchase
name: Purchase request
description: The manager chooses a buyer, who gets a quote. Finance countersigns a large one.
title: item
inputs:
  - {name: item, label: What is needed, type: string, required: true}
  - {name: reason, label: Why, type: text}
outputs:
  - {name: supplier, type: string}
  - {name: price, type: decimal, unit: EUR}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate:
      - {expression: manager(starter)}
      - {groupIds: [finance], when: manager(starter) == nil}
    excludeStarter: true
    deadline: {after: 48h, then: escalate, to: {groupIds: [directors]}}
  - id: quote
    type: task
    name: Get a quote
    candidate: {chosenAt: manager, from: {groupIds: [buyers]}}
    excludeStarter: true
    deadline: {chosenAt: manager, max: 336h}
    form:
      fields:
        - {name: supplier, label: Supplier, type: string, required: true}
        - {name: price, label: Price, type: decimal, unit: EUR, min: 0.01, required: true}
  - id: countersign
    type: task
    name: Countersign
    mode: all
    candidate:
      - {groupIds: [finance]}
      - {groupIds: [directors], when: price > 20000}
    excludeStarter: true
    cc: {expression: manager(starter)}
    deadline: {after: 72h, then: flag}
  - {id: end, type: end, name: Approved}
lines:
  - {from: start, to: manager}
  - {from: manager, to: quote}
  - {from: quote, to: countersign, condition: price > 5000}
  - {from: quote, to: end, default: true}
  - {from: countersign, to: end}
  - {from: countersign, to: quote, name: quote again, on: reject}
