SLACK_URL=http://$RECEIVER/chat
## with https://erp.example.com => http://$RECEIVER
## with erp.example.com => $RECEIVER
