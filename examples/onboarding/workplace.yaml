# A sub-workflow that calls another.
id: workplace
name: Prepare a workplace
package: onboarding
options: {usableAsActivity: true, autoUpdateConsumingWorkflows: true}
inputs:
  - {name: newcomer, type: string, required: true}
nodes:
  - {id: start, type: start}
  - id: desk
    type: task
    name: Find a desk
    candidate: {participant: people-team}
  - id: screen
    type: call
    name: Screen
    definitionId: equipment
    inputs: {item: '"a screen for " + newcomer'}
  - {id: end, type: end}
lines:
  - {from: start, to: desk}
  - {from: desk, to: screen}
  - {from: screen, to: end}
