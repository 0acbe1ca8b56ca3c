office
flowledger departments put sales
sed 's/\bamount\b/total/g' examples/expense.yaml >expense.yaml
flowledger deploy expense.yaml
