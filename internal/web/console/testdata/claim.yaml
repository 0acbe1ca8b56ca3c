# Has a field of each type, a table with a total, and a way that depends on it.
id: claim
name: Expense claim
description: For what you paid out of your own pocket.
withdrawUntil: pay
inputs:
  - {name: kind, label: Kind, type: choice, required: true, options: [{value: travel, label: Travel}, {value: meal, label: Client meal}]}
  - {name: guests, label: Guests, type: text, required: true, when: kind == "meal", help: Names and companies.}
  - {name: day, label: Day, type: date, required: true, min: "2020-01-01"}
  - name: lines
    label: Lines
    type: table
    required: true
    max: 50
    fields:
      - {name: what, label: What, type: string, required: true}
      - {name: price, label: Price, type: decimal, unit: CNY, min: 0.01, required: true}
      - {name: count, label: Count, type: integer, min: 1, required: true}
      - {name: amount, label: Amount, type: decimal, unit: CNY, value: price * count}
  - {name: total, label: Total, type: decimal, unit: CNY, value: "sum(map(lines, .amount))"}
  - {name: receipt, label: Receipt, type: file, required: true, multiple: true, accept: [.pdf, .jpg, .png]}
  - {name: payer, label: Cost centre, type: department}
  - {name: with, label: Colleagues, type: user, multiple: true}
  - {name: back, label: Back at, type: datetime}
  - {name: paidBy, label: Paid by, type: choice, multiple: true, options: [card, cash]}
checks:
  - {rule: total < 100000, message: Ask for a purchase order instead.}
nodes:
  - {id: start, type: start, name: Claim}
  - {id: manager, type: task, name: Manager's approval, candidate: {userIds: [mia]}, form: {edit: [lines]}}
  - {id: second, type: task, name: Second opinion, candidate: {chosenAt: start}}
  - {id: pay, type: task, name: Payment, candidate: {userIds: [rosa]}}
  - {id: end, type: end, name: Paid}
lines:
  - {from: start, to: manager}
  - {from: manager, to: second, condition: total > 1000}
  - {from: manager, to: pay, default: true}
  - {from: second, to: pay}
  - {from: pay, to: end}
