# Two approvals in a row. A rejection at either ends the request.
id: leave
name: Leave request
inputs:
  - {name: days, label: Days, type: integer, required: true}
  - {name: reason, label: Reason, type: string}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: skip
  - id: hr
    type: task
    name: HR's approval
    candidate: {groupIds: [hr]}
    excludeStarter: true
  - {id: end, type: end, name: Granted}
lines:
  - {from: start, to: manager}
  - {from: manager, to: hr}
  - {from: hr, to: end}
