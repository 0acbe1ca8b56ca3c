id: seal
name: Use of the seal
description: The department's head approves, and the directors if the seal leaves the office. Its keeper records the use.
title: document
withdrawUntil: stamp
inputs:
  - {name: document, label: Document, type: string, required: true, max: 100}
  - name: seal
    label: Seal
    type: choice
    required: true
    summary: true
    options:
      - {value: company, label: Company seal}
      - {value: contract, label: Contract seal}
      - {value: finance, label: Finance seal}
  - {name: copies, label: Copies, type: integer, min: 1, default: 1}
  - {name: away, label: Taken out of the office, type: boolean, required: true}
  - {name: back, label: Back on, type: date, required: true, when: away == true}
  - {name: scan, label: Scan of the document, type: file, multiple: true}
nodes:
  - {id: start, type: start, name: Request}
  - id: head
    type: task
    name: Department head's approval
    candidate: {expression: head(user(starter)?.department)}
    ifNobody: admins
    ifStarter: manager
    excludeStarter: true
  - {id: where, type: gateway}
  - {id: director, type: task, name: Director's approval, candidate: {groupIds: [directors]}, excludeStarter: true}
  - {id: join, type: gateway}
  - id: stamp
    type: task
    name: Stamp and record
    candidate: {groupIds: [office]}
    excludeStarter: true
    form:
      fields:
        - {name: entry, label: Number in the register, type: string, required: true}
  - {id: end, type: end, name: Stamped}
lines:
  - {from: start, to: head}
  - {from: head, to: where}
  - {from: where, to: director, condition: away == true}
  - {from: where, to: join, default: true}
  - {from: director, to: join}
  - {from: join, to: stamp}
  - {from: stamp, to: end}
