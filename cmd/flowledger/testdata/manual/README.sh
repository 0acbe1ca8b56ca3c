flowledger serve
block yaml >trip.yaml
