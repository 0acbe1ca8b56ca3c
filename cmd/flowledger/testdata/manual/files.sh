office
echo '%PDF-1.4' >doctor.pdf
## with --file note=doctor.pdf => --file note=doctor.pdf --id L-2
## with INSTANCE FILE_ID => L-2 "$(flowledger instances show L-2 --json | grep -A 8 '"note": {' | sed -n 's/.*"id": "\(.*\)".*/\1/p;' | head -n 1)" --output copy.pdf
## with s3://flowledger/prod?region=eu-west-1 => $BUCKET
## with s3://flowledger?endpoint=http://minio:9000 => $BUCKET
