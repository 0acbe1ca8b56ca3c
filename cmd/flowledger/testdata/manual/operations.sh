## before users put lin
flowledger users put lin
## before parked list
# The receiver needs an input that the message lacks, so each delivery is parked.
cat >sender.yaml <<'YAML'
nodes: [{id: s, type: start}, {id: tell, type: send, message: go}, {id: e, type: end}]
lines: [{from: s, to: tell}, {from: tell, to: e}]
YAML
cat >receiver.yaml <<'YAML'
triggers: [{message: go}]
inputs: [{name: x, required: true}]
nodes: [{id: s, type: start}, {id: e, type: end}]
lines: [{from: s, to: e}]
YAML
flowledger deploy sender.yaml receiver.yaml
flowledger instances start sender
flowledger instances start sender
flowledger events --follow --type WorkParked --limit 2
## with ID => "$(flowledger parked list | awk 'NR == 2 { print $1 }')"
## before parked retry
sed '/^inputs/d' receiver.yaml >mended && mv mended receiver.yaml
flowledger deploy receiver.yaml
