# A threshold: the director sees only large claims. A worker of the type "pay" pays.
id: expense
name: Expense claim
inputs:
  - {name: amount, label: Amount, type: number, required: true}
  - {name: purpose, label: Purpose, type: string, required: true}
outputs:
  - {name: payment, type: string}
nodes:
  - {id: start, type: start, name: Claim}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: skip
  - {id: size, type: gateway, name: "Over 1,000?"}
  - id: director
    type: task
    name: Director's approval
    candidate: {groupIds: [directors]}
    excludeStarter: true
    cc: {groupIds: [finance]}
  - id: pay
    type: service
    name: Pay
    job: pay
    inputs: {to: starter, amount: amount}
    attempts: 2
    backoff: 100ms
  - {id: end, type: end, name: Paid}
lines:
  - {from: start, to: manager}
  - {from: manager, to: size}
  - {from: size, to: director, name: "yes", condition: amount > 1000}
  - {from: size, to: pay, name: "no", default: true}
  - {from: director, to: pay}
  - {from: pay, to: end}
