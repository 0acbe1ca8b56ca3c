office
flowledger definitions bpmn leave >order.bpmn
