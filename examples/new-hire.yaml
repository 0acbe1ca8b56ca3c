id: new-hire
name: Onboarding
description: HR confirms the hire. Then IT and the office prepare side by side, and the new manager welcomes them.
title: newcomer
inputs:
  - {name: newcomer, label: Who is joining, type: string, required: true, max: 100}
  - {name: role, label: Role, type: string, required: true}
  - {name: department, label: Department, type: department}
  - {name: lead, label: Their manager, type: user, required: true}
  - {name: from, label: First day, type: date, required: true, summary: true}
  - {name: salary, label: Monthly salary, type: decimal, unit: EUR, min: 0, visibleTo: [hr], help: Only HR sees this.}
nodes:
  - {id: start, type: start, name: Request}
  - {id: hr, type: task, name: HR's approval, candidate: {groupIds: [hr]}, excludeStarter: true}
  - {id: prepare, type: gateway, split: and}
  - {id: accounts, type: task, name: Accounts and computer, candidate: {groupIds: [it]}, remind: {every: 48h, times: 3}}
  - {id: place, type: task, name: Desk and badge, candidate: {groupIds: [office]}, remind: {every: 48h, times: 3}}
  - {id: ready, type: gateway, join: and}
  - {id: welcome, type: task, name: Welcome on the first day, candidate: {expression: lead}, ifNobody: admins}
  - {id: end, type: end, name: On board}
lines:
  - {from: start, to: hr}
  - {from: hr, to: prepare}
  - {from: prepare, to: accounts}
  - {from: prepare, to: place}
  - {from: accounts, to: ready}
  - {from: place, to: ready}
  - {from: ready, to: welcome}
  - {from: welcome, to: end}
