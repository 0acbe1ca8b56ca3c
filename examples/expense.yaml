# Finance decides for those who have nobody above them.
id: expense
name: Expense claim
description: The manager checks the lines, and the directors a large claim. Finance pays.
title: purpose
withdrawUntil: pay
inputs:
  - {name: purpose, label: Purpose, type: string, required: true, max: 100}
  - name: lines
    label: Expenses
    type: table
    required: true
    fields:
      - {name: day, label: Day, type: date, required: true}
      - {name: what, label: What, type: string, required: true}
      - {name: cost, label: Cost, type: decimal, unit: EUR, min: 0.01, required: true}
  - {name: amount, label: Total, type: decimal, unit: EUR, value: "sum(lines, .cost)", summary: true}
  - {name: receipts, label: Receipts, type: file, multiple: true, accept: [.pdf, .jpg, .jpeg, .png, .heic]}
outputs:
  - {name: payment, type: string}
nodes:
  - {id: start, type: start, name: Claim}
  - id: manager
    type: task
    name: Manager's approval
    candidate:
      - {expression: manager(starter)}
      - {groupIds: [finance], when: manager(starter) == nil}
    excludeStarter: true
    form: {edit: [lines]}
  - {id: size, type: gateway}
  - id: director
    type: task
    name: Director's approval
    candidate:
      - {groupIds: [directors]}
      - {groupIds: [finance], when: 'starter in members("directors")'}
    excludeStarter: true
    cc: {groupIds: [finance]}
  - id: pay
    type: task
    name: Pay
    candidate: {groupIds: [finance]}
    excludeStarter: true
    form:
      fields:
        - {name: payment, label: Payment's reference, type: string}
  - {id: end, type: end, name: Paid}
lines:
  - {from: start, to: manager}
  - {from: manager, to: size}
  - {from: size, to: director, condition: amount > 1000}
  - {from: size, to: pay, default: true}
  - {from: director, to: pay}
  - {from: pay, to: end}
