id: overtime
name: Overtime
description: The manager approves the hours. HR approves those that are to be paid.
title: 'text(hours) + " h of overtime"'
inputs:
  - {name: day, label: Day, type: date, required: true, summary: true}
  - {name: hours, label: Hours, type: decimal, scale: 1, min: 0.5, max: 12, required: true}
  - {name: reason, label: Reason, type: text, required: true}
  - name: reward
    label: In return
    type: choice
    required: true
    summary: true
    options:
      - {value: time, label: Time off}
      - {value: pay, label: Extra pay}
nodes:
  - {id: start, type: start, name: Request}
  - id: manager
    type: task
    name: Manager's approval
    candidate: {expression: manager(starter)}
    ifNobody: admins
    excludeStarter: true
    form: {edit: [hours]}
  - {id: reward, type: gateway}
  - {id: hr, type: task, name: HR's approval, candidate: {groupIds: [hr]}, excludeStarter: true}
  - {id: tell, type: copy, name: Tell HR, cc: {groupIds: [hr]}}
  - {id: join, type: gateway}
  - {id: end, type: end, name: Approved}
lines:
  - {from: start, to: manager}
  - {from: manager, to: reward}
  - {from: reward, to: hr, condition: reward == "pay"}
  - {from: reward, to: tell, default: true}
  - {from: hr, to: join}
  - {from: tell, to: join}
  - {from: join, to: end}
