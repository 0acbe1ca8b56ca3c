## with serve & => serve
## with ITEM => L-1.1
## with --password-stdin => --password-stdin <<<'correct horse battery'
## before instances migrate
sed '/groupIds/!s/\bhr\b/people/' examples/leave.yaml >leave.yaml
flowledger deploy leave.yaml
