# One application of three definitions. They share the budget and the participants.
id: onboarding
name: Onboarding
start: onboarding
data:
  budget: 3000
participants:
  people-team: {groupIds: [hr]}
  it-desk: {groupIds: [it]}
