# The shared sub-workflow. Publishing a new version re-pins both of its callers.
id: equipment
name: Order equipment
package: onboarding
options: {usableAsActivity: true, autoUpdateConsumingWorkflows: true}
inputs:
  - {name: item, type: string, required: true}
nodes:
  - {id: start, type: start}
  - id: order
    type: task
    name: Order it
    candidate: {participant: it-desk}
    form:
      fields:
        - {name: cost, label: Cost, type: decimal, unit: EUR, min: 0, required: true}
  - id: charge
    type: set
    name: Charge the budget
    values: {budget: budget - cost}
  - {id: end, type: end}
lines:
  - {from: start, to: order}
  - {from: order, to: charge}
  - {from: charge, to: end}
