office
cp examples/leave.yaml .
## with --follow => --follow --limit 1
## before audit verify --seal seal.json --backup
flowledger backup log.jsonl
## before flowledger backup log.jsonl
rm log.jsonl
