id: payment
name: Payment request
description: The manager and finance approve, and the directors a large sum. A second person in finance pays.
title: payee
withdrawUntil: pay
inputs:
  - {name: payee, label: Payee, type: string, required: true, max: 100}
  - {name: account, label: Bank account, type: string, required: true, visibleTo: [check, pay], help: Only finance sees this.}
  - {name: amount, label: Amount, type: decimal, unit: EUR, min: 0.01, required: true, summary: true}
  - {name: due, label: Due on, type: date, required: true, summary: true}
  - {name: purpose, label: Purpose, type: text, required: true}
  - {name: invoice, label: Invoice, type: file, multiple: true}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: skip
    excludeStarter: true
  - {id: check, type: task, name: Financial review, candidate: {groupIds: [finance]}, excludeStarter: true}
  - {id: size, type: gateway}
  - {id: director, type: task, name: Director's approval, candidate: {groupIds: [directors]}, excludeStarter: true}
  - {id: join, type: gateway}
  - id: pay
    type: task
    name: Pay
    candidate: {groupIds: [finance]}
    excludeStarter: true
    distinctFrom: [check]
    form:
      fields:
        - {name: payment, label: Payment's reference, type: string, required: true}
  - {id: end, type: end, name: Paid}
lines:
  - {from: start, to: manager}
  - {from: manager, to: check}
  - {from: check, to: size}
  - {from: size, to: director, condition: amount > 10000}
  - {from: size, to: join, default: true}
  - {from: director, to: join}
  - {from: join, to: pay}
  - {from: pay, to: end}
