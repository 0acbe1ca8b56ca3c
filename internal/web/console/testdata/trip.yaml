# Asks for each kind of input, and leaves the reviewers to the manager.
id: trip
name: Business trip
inputs:
  - {name: city, label: City, type: string, required: true}
  - {name: budget, label: Budget, type: integer, required: true}
  - {name: abroad, label: Abroad, type: boolean}
  - {name: legs, label: Legs, type: array}
nodes:
  - {id: start, type: start, name: Request}
  - {id: manager, type: task, name: Manager's approval, candidate: {groupIds: [managers]}}
  - id: countersign
    type: task
    name: Countersign
    mode: all
    candidate: {chosenAt: manager}
    deadline: {chosenAt: manager, max: 72h}
  - {id: end, type: end, name: Booked}
lines:
  - {from: start, to: manager}
  - {from: manager, to: countersign}
  - {from: countersign, to: end}
