# The package's start. It has equipment ordered directly, and again for the desk.
id: onboarding
name: A newcomer's workplace
package: onboarding
starters: {groupIds: [hr, managers]}
inputs:
  - {name: newcomer, label: Who is joining, type: string, required: true}
nodes:
  - {id: start, type: start, name: Hired}
  - id: contract
    type: task
    name: Sign the contract
    candidate: {participant: people-team}
  - id: laptop
    type: call
    name: Laptop
    definitionId: equipment
    inputs: {item: '"a laptop for " + newcomer'}
  - id: workplace
    type: call
    name: Workplace
    definitionId: workplace
    inputs: {newcomer: newcomer}
  - id: welcome
    type: task
    name: Welcome on the first day
    candidate: {expression: starter}
  - {id: end, type: end, name: Settled in}
lines:
  - {from: start, to: contract}
  - {from: contract, to: laptop}
  - {from: laptop, to: workplace}
  - {from: workplace, to: welcome}
  - {from: welcome, to: end}
