office
mkdir src
flowledger definitions bpmn leave | tee order.bpmn >src/order.bpmn
